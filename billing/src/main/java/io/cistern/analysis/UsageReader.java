package io.cistern.analysis;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.cistern.Cursor;
import io.cistern.account.Account;
import io.cistern.aggregate.Windows;
import io.cistern.container.Store;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Rules;
import io.cistern.usage.Timeline;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Validated litres and pressure for each window of a period. The windows of an account add up to
 * what its bill for that period measures. Use it from one thread, and close it.
 */
public final class UsageReader implements AutoCloseable {
  /** How many windows of how many meters are held at once. */
  private static final int MAX_HELD = 200_000;

  private final Store store;
  private final Survey survey;
  private final UsageWindows windows;
  private final MeterReader meters;
  private final Consumer<String> problems;

  /**
   * Creates a reader.
   *
   * @param problems told, for each meter that would hold a bill, why
   */
  public UsageReader(
      Store store,
      Survey survey,
      Windows.Unit unit,
      String pressureColumn,
      Consumer<String> problems) {
    this.store = store;
    this.survey = survey;
    this.windows = new UsageWindows(survey, unit);
    this.meters =
        new MeterReader(
            store, survey.asOf(), Rules.of(store.settings()), Optional.of(pressureColumn));
    this.problems = problems;
  }

  /** Returns each sensor's windows, in the order given, whether an account pays for them or not. */
  public Cursor<Usage> ofSensors(List<String> sensors) {
    return inPages(sensors, survey.timeline(store)::ofSensors);
  }

  /** Returns each account's windows, in the order given. A dated link counts only its own span. */
  public Cursor<Usage> ofAccounts(List<Account> accounts) {
    return inPages(accounts, page -> spansOf(page, Account::id));
  }

  /** Returns shares of each class's windows, which {@link Usage#plus} adds up. */
  public Cursor<Usage> ofClasses(List<Account> accounts) {
    LocalDate last = LocalDate.ofInstant(survey.period().to().minusNanos(1), survey.zone());
    return Cursor.<List<Account>>of(Lists.partition(accounts, MeterReader.PAGE))
        .flatMap(page -> read(spansOf(page, account -> account.on(last).rateClass())));
  }

  @Override
  public void close() {
    meters.close();
  }

  private <T> Cursor<Usage> inPages(
      List<T> all, Function<List<T>, ListMultimap<String, MeterSpan>> spans) {
    int size = Ints.constrainToRange(MAX_HELD / Math.max(1, windows.size()), 1, MeterReader.PAGE);
    return Cursor.<List<T>>of(Lists.partition(all, size)).flatMap(page -> read(spans.apply(page)));
  }

  private ListMultimap<String, MeterSpan> spansOf(
      List<Account> accounts, Function<Account, String> id) {
    Timeline timeline = survey.timeline(store);
    List<Timeline.Claim> claims = timeline.claimsOf(accounts);
    Set<String> sensors =
        claims.stream().map(claim -> claim.span().sensorKey()).collect(Collectors.toSet());
    ListMultimap<String, Timeline.Claim> bySensor = timeline.claimsOn(sensors, claims);
    Map<String, String> ids = accounts.stream().collect(Collectors.toMap(Account::id, id));
    ListMultimap<String, MeterSpan> spans = LinkedListMultimap.create();
    for (Timeline.Claim claim : Iterables.filter(claims, one -> one.span().meter().isDelivery())) {
      List<MeterSpan> own = Timeline.undisputed(claim, bySensor.get(claim.span().sensorKey()));
      if (!Lists.transform(own, MeterSpan::span).equals(List.of(claim.span().span()))) {
        problems.accept(
            "Sensor %s: account %s shares it with another link, which gets its water. Give each a dated link with meters import"
                .formatted(claim.span().meter().sensorId(), claim.accountId()));
      }
      spans.putAll(ids.get(claim.accountId()), own);
    }
    return spans;
  }

  private Cursor<Usage> read(ListMultimap<String, MeterSpan> spans) {
    Map<String, @Nullable Usage[]> totals = new LinkedHashMap<>();
    spans.keySet().forEach(id -> totals.put(id, new Usage[windows.size()]));
    for (List<Map.Entry<String, MeterSpan>> page :
        Iterables.partition(spans.entries(), MeterReader.PAGE)) {
      meters.read(
          Lists.transform(page, Map.Entry::getValue),
          (measurement, index) -> {
            String id = page.get(index).getKey();
            survey.problemOf(measurement).ifPresent(problems);
            windows.add(id, measurement, Objects.requireNonNull(totals.get(id)));
          });
    }
    return Cursor.of(
        totals.values().stream().flatMap(Arrays::stream).filter(Objects::nonNull).iterator(),
        () -> {});
  }
}
