package io.cistern.faults.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What some containers must hold. Their writes are numbered from 1, and each is repeated until it
 * is acknowledged before the next begins. A write's value tells its number, so an answer shows
 * which writes it has seen. Thread-safe.
 */
final class Model {
  /** Where a value goes. */
  record Address(String container, Instant time) {}

  /**
   * The writes that a read may stop at: it must see all up to {@code acknowledged}, which had ended
   * when it began, and none after {@code begun}, the last to begin before it ended.
   */
  record Window(int acknowledged, int begun) {}

  private static final int FIRST_MILLILITERS = 100_000;

  private final ListMultimap<Address, Integer> writes = ArrayListMultimap.create();
  private int begun;
  private int acknowledged;

  static BigDecimal liters(int write) {
    return BigDecimal.valueOf(FIRST_MILLILITERS + write, 3);
  }

  static int writeOf(double liters) {
    return BigDecimal.valueOf(liters).movePointRight(3).intValueExact() - FIRST_MILLILITERS;
  }

  /** Returns the number of a new write to these keys. */
  synchronized int begin(Collection<Address> keys) {
    begun++;
    keys.forEach(key -> writes.put(key, begun));
    return begun;
  }

  synchronized void acknowledge() {
    acknowledged = begun;
  }

  /** Call this before a read. */
  synchronized int acknowledged() {
    return acknowledged;
  }

  /** Call this after the read, with what {@link #acknowledged} gave before it. */
  synchronized Window since(int acknowledgedThen) {
    return new Window(acknowledgedThen, begun);
  }

  synchronized int values() {
    return writes.size();
  }

  synchronized List<Address> correctedKeys() {
    return writes.keySet().stream().filter(key -> writes.get(key).size() > 1).toList();
  }

  /** Checks that each key in the scope is as it was at some moment of the window. */
  synchronized void checkScan(
      Map<Address, Integer> answer, Window window, Predicate<Address> scope) {
    for (Address key : Sets.union(answer.keySet(), Sets.filter(writes.keySet(), scope::test))) {
      List<Integer> versions = writes.get(key);
      int seen = answer.getOrDefault(key, 0);
      int index = Collections.binarySearch(versions, seen);
      boolean written = seen == 0 || (index >= 0 && seen <= window.begun() && scope.test(key));
      int next = seen == 0 ? 0 : index + 1;
      if (!written || (next < versions.size() && versions.get(next) <= window.acknowledged())) {
        throw new AssertionError(
            "%s reads as write %d (0 is none) in %s, but was written by %s"
                .formatted(key, seen, window, versions));
      }
    }
  }

  /** Checks that all keys are as they were at one moment. Only the last write may show in part. */
  synchronized void checkSnapshot(Map<Address, Integer> answer, Window window) {
    int newest = answer.values().stream().max(Integer::compare).orElse(0);
    checkScan(
        answer,
        new Window(Math.max(window.acknowledged(), newest - 1), window.begun()),
        key -> true);
  }

  /** Checks that a key has had each of its writes once, in order. */
  synchronized void checkHistory(Address key, List<Integer> history, Window window) {
    List<List<Integer>> possible =
        moments(window)
            .mapToObj(last -> writes.get(key).stream().filter(write -> write <= last).toList())
            .toList();
    assertThat(history).as("the history of %s in %s", key, window).isIn(possible);
  }

  /** Returns the litres of each container, as they were at each moment of the window. */
  synchronized List<Map<String, BigDecimal>> sums(Window window) {
    List<Map<String, BigDecimal>> possible = new ArrayList<>();
    for (int last : moments(window).toArray()) {
      Map<String, BigDecimal> sums = new HashMap<>();
      for (Address key : writes.keySet()) {
        writes.get(key).stream()
            .filter(write -> write <= last)
            .max(Integer::compare)
            .ifPresent(write -> sums.merge(key.container(), liters(write), BigDecimal::add));
      }
      possible.add(sums);
    }
    return possible;
  }

  private static IntStream moments(Window window) {
    return IntStream.rangeClosed(window.acknowledged(), window.begun());
  }
}
