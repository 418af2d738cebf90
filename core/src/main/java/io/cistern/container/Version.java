package io.cistern.container;

import java.time.Instant;
import java.util.Optional;

/**
 * A row as one write left it.
 *
 * @param arrival when the server received the write
 * @param writer the id of the client or import that wrote it
 * @param row the row after the write; empty if the write removed it
 */
public record Version<R>(Instant arrival, String writer, Optional<R> row) {}
