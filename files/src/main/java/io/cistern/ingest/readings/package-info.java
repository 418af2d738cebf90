/**
 * Imports files of readings. {@link io.cistern.ingest.readings.Importer} is the way in.
 *
 * <p>To add a format whose content is rows of cells, implement {@link io.cistern.table.Grid} and
 * list it in {@link io.cistern.table.Grids}. For any other, implement {@code ReadingFile} here and
 * list it in {@code Importer.recognise}.
 */
package io.cistern.ingest.readings;
