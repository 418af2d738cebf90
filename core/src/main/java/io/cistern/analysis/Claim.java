package io.cistern.analysis;

import com.google.common.collect.ListMultimap;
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
import io.cistern.container.Store;
import io.cistern.usage.MeterSpan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A meter for the part of a period in which it serves an account. */
record Claim(String accountId, MeterSpan span) {
  /** Returns the claims of the accounts, in their order. */
  static List<Claim> of(Store store, Survey survey, List<Account> accounts) {
    ListMultimap<String, Meter> meters = new Meters(store).asOf(survey.asOf()).ofAccounts(accounts);
    List<Claim> claims = new ArrayList<>();
    for (Account account : accounts) {
      MeterSpan.of(meters.get(account.id()), survey.period(), survey.zone())
          .forEach(span -> claims.add(new Claim(account.id(), span)));
    }
    return claims;
  }

  /** Returns every claim on the sensors, by {@link Sensors#key}, given some accounts' claims. */
  static ListMultimap<String, Claim> onSensors(
      Store store, Survey survey, Set<String> sensorKeys, List<Claim> known) {
    Set<String> others = new HashSet<>(new LinkIndex(store).accountsOf(sensorKeys).values());
    known.forEach(claim -> others.remove(claim.accountId));
    List<Claim> all = new ArrayList<>(known);
    if (!others.isEmpty()) {
      all.addAll(of(store, survey, new Accounts(store).asOf(survey.asOf()).getAll(others)));
    }
    all.sort(Comparator.comparing(Claim::accountId));
    return Multimaps.index(all, claim -> claim.span.sensorKey());
  }

  /** Returns the parts that no claim before it in the list has, so that water counts once. */
  List<MeterSpan> without(List<Claim> rivals) {
    RangeSet<Instant> left = TreeRangeSet.create(List.of(range()));
    rivals.subList(0, rivals.indexOf(this)).forEach(rival -> left.remove(rival.range()));
    return left.asRanges().stream()
        .map(
            part ->
                Survey.narrowed(span, new TimeRange(part.lowerEndpoint(), part.upperEndpoint())))
        .toList();
  }

  private Range<Instant> range() {
    return Range.closedOpen(span.span().from(), span.span().to());
  }
}
