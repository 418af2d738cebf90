/**
 * Holds a file's parsed rows, grouped by sensor, until the whole file is known to be sound; then
 * fits them to their containers and writes them. It knows no file format.
 */
package io.cistern.ingest.stage;
