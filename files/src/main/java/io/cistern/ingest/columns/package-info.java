/**
 * Works out what the columns of a grid mean (header, time, sensor, types, decimal marks), and turns
 * its rows into readings.
 */
package io.cistern.ingest.columns;
