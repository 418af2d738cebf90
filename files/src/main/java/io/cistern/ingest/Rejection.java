package io.cistern.ingest;

/**
 * A row that was not stored.
 *
 * @param line where the row begins in its file, from 1; in Avro, the number of its record
 * @param row the row's text
 */
public record Rejection(long line, String cause, String row) {}
