package io.cistern.benchmark.system;

/** One meter's readings in memory, oldest first. Times are in epoch seconds. */
public record Meter(String id, long[] seconds, double[] liters, double[] psi) {
  public int size() {
    return seconds.length;
  }
}
