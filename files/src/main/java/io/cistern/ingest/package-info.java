/**
 * Imports readings from files. {@link io.cistern.ingest.Importer} is the way in.
 *
 * <p>An import has three steps. A {@code Source} recognises the file and works out its columns.
 * Then the whole file is parsed, on every core, into a {@code Stage} that groups rows by sensor;
 * nothing is stored yet, so a fault of the file still stops it cleanly. Last, each sensor's rows
 * are gathered into one batch and handed to the store's loader.
 */
package io.cistern.ingest;
