package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.CisternException;
import io.cistern.CorruptStoreException;
import io.cistern.Cursor;
import io.cistern.Finding;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.ledger.Posting;
import io.cistern.billing.office.BillingOffice;
import io.cistern.billing.office.Postings;
import io.cistern.billing.run.BillCheck;
import io.cistern.column.Nanos;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random decisions, late data and reruns, against a finance department that books each posting once
 * and a town whose true water is known.
 */
class LedgerPropertiesTest {
  private static final Signature CLERK = new Signature("clerk", "a reason");
  private static final LocalDate START = LocalDate.parse("2026-03-01");
  private static final int DAYS = 122;
  private static final int MOVE_DAY = 70;
  private static final List<String> ACCOUNTS = List.of("DIAL", "VOLUMES", "NEW", "OLD");
  private static final List<String> SENSORS = List.of("dial", "volumes", "shared");
  private static final List<BillingPeriod> MONTHS =
      Stream.of("03", "04", "05", "06").map(month -> Utility.month("2026-" + month)).toList();

  private final Utility town = new Utility();
  private final BillingOffice office = new BillingOffice(town.store);
  private final Map<String, int[]> daily = new HashMap<>();
  private final Map<String, BigDecimal> booked = new TreeMap<>();
  private final Set<Posting> seen = new HashSet<>();
  private long exportedThrough;
  private Random random = new Random(0);

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("cistern.ledger.seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void postingsEqualWhatIsOwedAndEveryLitreIsChargedOnce(int seed) {
    random = new Random(seed);
    town.tariff(
        "town",
        "2000-01-01",
        "fixed: 9.99",
        "water: 1.337*usage_ccf",
        "sewer: 0.771*usage_ccf",
        "bill: fixed+water+sewer");
    town.account("DIAL", "dial", "tariff=town");
    town.account("VOLUMES", "volumes", "tariff=town");
    town.account("OLD", "", "tariff=town");
    town.account("NEW", "", "tariff=town");
    LocalDate move = START.plusDays(MOVE_DAY);
    town.meters(
        "dial kind=register",
        "volumes kind=interval",
        "shared kind=register account_id=OLD to=" + move,
        "shared kind=register account_id=NEW from=" + move);
    SENSORS.forEach(sensor -> daily.put(sensor, random.ints(DAYS, 400, 800).toArray()));
    SENSORS.forEach(sensor -> deliver(sensor, 0, 20 + random.nextInt(50)));

    for (int step = 0; step < 70; step++) {
      long last = new Bills(town.store).lastRun();
      try {
        act(last);
      } catch (CisternException refusal) {
        assertThat(refusal)
            .hasMessageStartingWith("Cannot ")
            .isNotInstanceOf(CorruptStoreException.class);
        assertThat(new Bills(town.store).lastRun()).isEqualTo(last);
      }
      checkTheBooks();
    }

    SENSORS.forEach(sensor -> deliver(sensor, 0, DAYS));
    // A month may be held until a later one, whose boundary it shares, has been billed again.
    for (int pass = 0; pass < 2; pass++) {
      MONTHS.forEach(month -> town.run(BillRequest.of(month)));
    }
    MONTHS.forEach(month -> assertThat(town.run(BillRequest.of(month)).committed()).isEmpty());
    checkTheBooks();
    assertThat(charged("DIAL")).isEqualTo(used("dial", 0, DAYS));
    assertThat(charged("VOLUMES")).isEqualTo(used("volumes", 0, DAYS));
    assertThat(charged("OLD")).isEqualTo(used("shared", 0, MOVE_DAY));
    assertThat(charged("NEW")).isEqualTo(used("shared", MOVE_DAY, DAYS));
  }

  private void act(long last) {
    BillingPeriod month = pick(MONTHS);
    String account = pick(ACCOUNTS);
    BillRequest request =
        random.nextInt(3) > 0
            ? BillRequest.of(month)
            : BillRequest.of(month).forAccounts(List.of(account));
    long recent = Math.max(1, last - random.nextInt(4));
    switch (random.nextInt(14)) {
      case 0 -> {
        int from = random.nextInt(DAYS);
        deliver(pick(SENSORS), from, Math.min(DAYS, from + 1 + random.nextInt(30)));
      }
      case 1, 2, 3 -> town.run(request);
      case 4, 5 -> town.run(request.asDraft());
      case 6 ->
          office.approve(
              office.openDrafts().stream().map(Run::number).max(Long::compare).orElse(recent),
              CLERK);
      case 7 -> office.discard(recent, CLERK);
      case 8, 9, 10 -> {
        Release.Way way = pick(List.of(Release.Way.values()));
        office.release(
            account,
            month,
            way,
            Optional.of(BigDecimal.valueOf(random.nextInt(30_000)))
                .filter(liters -> way == Release.Way.LITERS),
            CLERK);
      }
      case 11 ->
          office.adjust(
              account, month, BigDecimal.valueOf(random.nextInt(4000) - 2000, 2), "", CLERK);
      case 12 -> office.cancel(account, month, CLERK);
      default -> office.cancel(recent, CLERK);
    }
  }

  private void checkTheBooks() {
    Postings postings = new Postings(town.store);
    postings
        .after(exportedThrough)
        .forEach(
            posting -> {
              assertThat(seen.add(posting)).as("%s is new", posting).isTrue();
              booked.merge(
                  posting.accountId() + " " + posting.period(), posting.amount(), BigDecimal::add);
            });
    exportedThrough = postings.through();
    booked.values().removeIf(amount -> amount.signum() == 0);

    Map<String, BigDecimal> owed = new TreeMap<>();
    Bills ledger = new Bills(town.store);
    Cursor.of(MONTHS)
        .flatMap(ledger::of)
        .forEach(
            bill ->
                bill.standingTotal()
                    .filter(total -> total.signum() != 0)
                    .ifPresent(total -> owed.put(bill.accountId() + " " + bill.period(), total)));
    assertThat(booked).isEqualTo(owed);
    assertThat(postings.after(0).toList())
        .as("what was exported never changes")
        .containsExactlyInAnyOrderElementsOf(seen);
    List<Finding> findings = new ArrayList<>();
    BillCheck.check(town.store, findings::add);
    assertThat(findings).isEmpty();
  }

  /** Sends the readings of some days: a dial's at both ends of each, or each day's volume. */
  private void deliver(String sensor, int from, int to) {
    boolean volumes = sensor.equals("volumes");
    long[] times =
        IntStream.range(from, volumes ? to : to + 1)
            .mapToLong(day -> Nanos.of(Utility.at(START.plusDays(day).toString())))
            .toArray();
    town.write(
        sensor,
        times,
        IntStream.range(from, from + times.length)
            .mapToDouble(day -> volumes ? daily.get(sensor)[day] : 500_000 + used(sensor, 0, day))
            .toArray());
  }

  private int used(String sensor, int from, int to) {
    return Arrays.stream(daily.get(sensor), from, to).sum();
  }

  private int charged(String account) {
    List<Bill> bills = new Bills(town.store).ofAccount(account);
    assertThat(bills).extracting(Bill::status).containsOnly(Bill.Status.BILLED);
    return bills.stream().mapToInt(bill -> bill.liters().intValueExact()).sum();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
