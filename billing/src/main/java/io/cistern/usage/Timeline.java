package io.cistern.usage;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.account.LinkIndex;
import io.cistern.account.Meter;
import io.cistern.account.Meters;
import io.cistern.container.Sensors;
import io.cistern.container.Store;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Who had which sensor, and when, in one period. Bills, unbilled water, usage reports, leaks and
 * charts all take their spans from here. Use it from one thread.
 */
public final class Timeline {
  /** A meter for the part of the period in which it serves an account. */
  public record Claim(String accountId, MeterSpan span) {}

  private final Store store;
  private final Instant asOf;
  private final TimeRange period;
  private final ZoneId zone;

  /** Creates a timeline from the accounts and meters that had arrived by a time. */
  public Timeline(Store store, Instant asOf, TimeRange period, ZoneId zone) {
    this.store = store;
    this.asOf = asOf;
    this.period = period;
    this.zone = zone;
  }

  /** Returns the meters of each account, by its id, whenever they serve it. */
  public ListMultimap<String, Meter> metersOf(Collection<Account> accounts) {
    return new Meters(store).asOf(asOf).ofAccounts(accounts);
  }

  /** Returns when in the period one account's meters serve it. A supply meter serves none. */
  public List<MeterSpan> spansOf(List<Meter> meters) {
    return allSpansOf(
        Iterables.any(meters, Meter::isSupply)
            ? meters.stream().filter(meter -> !meter.isSupply()).toList()
            : meters);
  }

  /** Returns when in the period one account has its supply meters. */
  public List<MeterSpan> supplySpansOf(List<Meter> meters) {
    return allSpansOf(meters.stream().filter(Meter::isSupply).toList());
  }

  /** Returns the claims of the accounts, in their order. */
  public List<Claim> claimsOf(List<Account> accounts) {
    ListMultimap<String, Meter> meters = metersOf(accounts);
    List<Claim> claims = new ArrayList<>();
    for (Account account : accounts) {
      spansOf(meters.get(account.id())).forEach(span -> claims.add(new Claim(account.id(), span)));
    }
    return claims;
  }

  /**
   * Returns every claim on the sensors, by {@link Sensors#key} and then by rising account id.
   *
   * @param known all the claims of some accounts, which need not be read again
   */
  public ListMultimap<String, Claim> claimsOn(Set<String> sensorKeys, List<Claim> known) {
    Set<String> others = new HashSet<>(new LinkIndex(store).accountsOf(sensorKeys).values());
    known.forEach(claim -> others.remove(claim.accountId));
    List<Claim> all = new ArrayList<>(known);
    if (!others.isEmpty()) {
      all.addAll(claimsOf(new Accounts(store).asOf(asOf).getAll(others)));
    }
    all.sort(Comparator.comparing(Claim::accountId));
    return Multimaps.index(all, claim -> claim.span.sensorKey());
  }

  /** Returns the parts of a claim that no claim before it has, so that water counts once. */
  public static List<MeterSpan> undisputed(Claim claim, List<Claim> all) {
    List<TimeRange> taken =
        all.subList(0, all.indexOf(claim)).stream()
            .filter(rival -> rival.span.readsLike(claim.span))
            .map(rival -> rival.span.link())
            .toList();
    return outside(claim.span, taken);
  }

  /** Returns each sensor's whole period once, by its id as given, cut where its links change. */
  public ListMultimap<String, MeterSpan> ofSensors(List<String> sensors) {
    ListMultimap<String, Meter> rows = new Meters(store).asOf(asOf).ofSensors(sensors);
    ListMultimap<String, MeterSpan> spans = LinkedListMultimap.create();
    for (String sensor : new LinkedHashSet<>(sensors)) {
      List<Meter> meters = rows.get(Sensors.key(sensor));
      spans.putAll(sensor, cover(meters.isEmpty() ? List.of(Meter.standard(sensor)) : meters));
    }
    return spans;
  }

  /** Returns the parts of a span that lie outside some times. */
  public static List<MeterSpan> outside(MeterSpan span, Collection<TimeRange> taken) {
    if (taken.isEmpty()) {
      return List.of(span);
    }
    RangeSet<Instant> left = TreeRangeSet.create(List.of(range(span.link())));
    taken.forEach(time -> left.remove(range(time)));
    return left.asRanges().stream()
        .map(part -> span.during(new TimeRange(part.lowerEndpoint(), part.upperEndpoint())))
        .filter(part -> !part.span().isEmpty())
        .toList();
  }

  /** Water flows between tenants too, so the time outside every link takes the meter before it. */
  private List<MeterSpan> cover(List<Meter> meters) {
    if (meters.size() == 1 && !meters.get(0).isLink()) {
      return allSpansOf(meters);
    }
    List<MeterSpan> spans = new ArrayList<>();
    // Two links make an exchange only within one account; across accounts they are a move.
    for (Collection<Meter> own : Multimaps.index(meters, Meter::accountId).asMap().values()) {
      for (MeterSpan linked : allSpansOf(List.copyOf(own))) {
        spans.addAll(outside(linked, spans.stream().map(MeterSpan::link).toList()));
      }
    }
    MeterSpan always = MeterSpan.of(meters.get(0), TimeRange.ALL, period, zone);
    for (MeterSpan gap : outside(always, Lists.transform(meters, meter -> meter.span(zone)))) {
      spans.add(MeterSpan.of(nearestTo(gap.span().from(), meters), gap.link(), period, zone));
    }
    spans.sort(Comparator.comparing(span -> span.link().from()));
    return spans;
  }

  private List<MeterSpan> allSpansOf(List<Meter> meters) {
    return MeterSpan.of(meters, period, zone);
  }

  private Meter nearestTo(Instant time, List<Meter> meters) {
    Comparator<Meter> byStart = Comparator.comparing(meter -> meter.span(zone).from());
    return meters.stream()
        .filter(meter -> !meter.span(zone).from().isAfter(time))
        .max(byStart)
        .orElseGet(() -> Collections.min(meters, byStart));
  }

  private static Range<Instant> range(TimeRange time) {
    return Range.closedOpen(time.from(), time.to());
  }
}
