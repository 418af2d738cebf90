package io.cistern.datastream;

import java.util.List;

/**
 * The outcome of a put.
 *
 * @param definitions each with its version; one that was stored already keeps the version it had
 * @param warnings sources that could not be checked, such as a server that is down
 */
public record Saved<T>(List<T> definitions, List<String> warnings) {}
