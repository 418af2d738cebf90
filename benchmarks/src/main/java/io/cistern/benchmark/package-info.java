/**
 * Measures Cistern beside other systems. {@link io.cistern.benchmark.Benchmark} starts one HBase on
 * MiniDFSCluster in a process of its own, then a fresh JVM for each system and row of the table.
 */
package io.cistern.benchmark;
