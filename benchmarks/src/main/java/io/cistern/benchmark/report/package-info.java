/** Measurements, their targets, and how they are shown: as a table, as JSON and as a chart. */
package io.cistern.benchmark.report;
