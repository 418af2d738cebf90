package io.cistern.container;

import io.cistern.column.Batch;

/**
 * Readings for one time series, in any order. Of two rows for one instant the later is the newer
 * version.
 *
 * @param container the series as it should be if it is absent; its schema names every column of the
 *     batch
 */
public record SeriesWrite(ContainerInfo container, Batch readings) {}
