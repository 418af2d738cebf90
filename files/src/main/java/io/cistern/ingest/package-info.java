/**
 * What every import shares: its options, its result, its rejected rows and its log.
 *
 * <p>An import of readings has three steps. {@code readings} recognises the file's format, and
 * {@code columns} works out what its columns mean. The whole file is then parsed, on every core,
 * into a {@code stage}; nothing is stored yet, so a fault of the file still stops it cleanly. Last,
 * each sensor's rows are handed to the store's loader as one batch.
 */
package io.cistern.ingest;
