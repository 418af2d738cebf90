package io.cistern.server.browse;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.cistern.NotFoundException;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.account.LinkIndex;
import io.cistern.account.Meter;
import io.cistern.account.Meters;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Names;
import io.cistern.container.Sensors;
import io.cistern.container.Store;
import io.cistern.datastream.Datastream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A sensor, with what there is to chart and whom it serves.
 *
 * @param billed the datastream that its bills read, if it is a meter: annotate that to correct them
 * @param others the datastreams of its other numeric columns
 * @param texts its columns that hold no numbers
 * @param meters its rows of the meters file
 * @param metered what those read: more than one datastream for a compound meter
 * @param accounts those that it serves or has served
 */
public record Sensor(
    String id,
    Optional<String> container,
    Optional<String> billed,
    List<String> others,
    List<String> texts,
    List<Meter> meters,
    List<Metered> metered,
    List<Account> accounts) {

  /**
   * A datastream that bills read.
   *
   * @param unit what a reading of 1 stands for, where the datastream does not say, if that is known
   *     and has always been the same
   */
  public record Metered(String datastream, boolean register, String unit) {}

  /** Looks a sensor up. One without a container exists if its meter reads a datastream. */
  public static Sensor of(Store store, String id) {
    return of(store, id, new Meters(store).ofSensor(id), accountsOf(store, id));
  }

  /** Looks a sensor up as one account has it: with that account's meters only. */
  public static Sensor of(Store store, String id, Account account) {
    List<Meter> own =
        new Meters(store)
            .ofAccounts(List.of(account)).get(account.id()).stream()
                .filter(meter -> Sensors.key(meter.sensorId()).equals(Sensors.key(id)))
                .toList();
    if (own.isEmpty()) {
      throw new NotFoundException(
          "Cannot find the sensor " + id + " among the meters of " + account.id());
    }
    return of(store, id, own, List.of(account));
  }

  private static Sensor of(Store store, String id, List<Meter> meters, List<Account> accounts) {
    Meter meter = meters.get(meters.size() - 1);
    Optional<ContainerInfo> container =
        store
            .containers()
            .find(store.sensors().container(id))
            .filter(info -> info.kind() == ContainerInfo.Kind.TIME_SERIES);
    if (container.isEmpty() && meter.datastream().isEmpty()) {
      throw new NotFoundException("Cannot find any reading of the sensor " + id);
    }
    List<String> others = new ArrayList<>(container.map(Sensor::datastreamsOf).orElse(List.of()));
    Optional<String> column =
        others.stream()
            .filter(meter.datastreamOrColumn(store.sensors())::equalsIgnoreCase)
            .findFirst();
    column.ifPresent(others::remove);
    return new Sensor(
        container.map(info -> store.sensors().idOf(info.name())).orElse(id),
        container.map(ContainerInfo::name),
        meter.datastream().isEmpty() ? column : Optional.of(meter.datastream()),
        others,
        container.stream()
            .flatMap(info -> info.schema().valueColumns().stream())
            .filter(one -> !one.type().isNumeric())
            .map(Column::name)
            .toList(),
        meters,
        meteredBy(meters, store.sensors()),
        accounts);
  }

  /** Returns how the meters that name a datastream read it, if any do. It scans every meter. */
  public static List<Metered> metering(Store store, String datastream) {
    Sensors sensors = store.sensors();
    return meteredBy(
        new Meters(store)
            .scan()
            .filter(meter -> meter.datastreamOrColumn(sensors).equalsIgnoreCase(datastream))
            .toList(),
        sensors);
  }

  private static List<Metered> meteredBy(List<Meter> meters, Sensors sensors) {
    List<Metered> all = new ArrayList<>();
    ListMultimap<String, Meter> byDatastream =
        Multimaps.index(meters, meter -> Names.fold(meter.datastreamOrColumn(sensors)));
    for (List<Meter> rows : Multimaps.asMap(byDatastream).values()) {
      Meter last = rows.get(rows.size() - 1);
      boolean oneUnit = rows.stream().allMatch(row -> unitOf(row).equals(unitOf(last)));
      all.add(
          new Metered(
              last.datastreamOrColumn(sensors), last.isRegister(), oneUnit ? unitOf(last) : ""));
    }
    return all;
  }

  /** Returns when its meters are linked, in order and without overlap, given their dates' zone. */
  public List<TimeRange> linked(ZoneId zone) {
    RangeSet<Instant> times = TreeRangeSet.create();
    meters.stream()
        .map(meter -> meter.span(zone))
        .forEach(span -> times.add(Range.closedOpen(span.from(), span.to())));
    return times.asRanges().stream()
        .map(range -> new TimeRange(range.lowerEndpoint(), range.upperEndpoint()))
        .toList();
  }

  private static String unitOf(Meter meter) {
    if (meter.unit().isEmpty()) {
      return meter.litersPerUnstatedUnit().compareTo(BigDecimal.ONE) == 0 ? "L" : "";
    }
    return meter.multiplier().compareTo(BigDecimal.ONE) == 0
        ? meter.unit()
        : "× " + meter.multiplier().toPlainString() + " " + meter.unit();
  }

  /** Returns the datastream of each numeric column of a time series. */
  public static List<String> datastreamsOf(ContainerInfo series) {
    return series.schema().valueColumns().stream()
        .filter(column -> column.type().isNumeric())
        .map(column -> Datastream.idOf(series.name(), column.name()))
        .toList();
  }

  /** The index remembers every link that there ever was, also those that were mistakes. */
  private static List<Account> accountsOf(Store store, String id) {
    String key = Sensors.key(id);
    Set<String> ids = new TreeSet<>(new LinkIndex(store).accountsOf(Set.of(key)).values());
    List<Account> candidates = new Accounts(store).getAll(ids);
    ListMultimap<String, Meter> meters = new Meters(store).ofAccounts(candidates);
    return candidates.stream()
        .filter(
            account ->
                meters.get(account.id()).stream()
                    .anyMatch(meter -> Sensors.key(meter.sensorId()).equals(key)))
        .toList();
  }
}
