package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.run.BillCheck;
import io.cistern.usage.Flag;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Bills made-up towns month by month as their damaged readings arrive, and sets each bill against
 * the true water. {@code -Dcistern.simulated.towns=N} runs more of them, and prints the counts.
 */
class SimulationTest {
  private static final int HOUSES = 50;
  private static final int TOWNS = Integer.getInteger("cistern.simulated.towns", 8);
  private static final int FIRST_TOWN = Integer.getInteger("cistern.simulated.first", 0);

  /** The windows that the manual gives, in hours. */
  private static final int WINDOW = 72;

  private static final int LINK_WINDOW = 24;

  private final Multiset<String> counts = TreeMultiset.create();
  private final List<String> faults = new ArrayList<>();

  /** The wrong bills that are right for one of the house's {@link Twins}. */
  private final List<String> unseen = new ArrayList<>();

  @Test
  void billsKeepTheirPromisesWhateverBefallsTheReadings() {
    for (int town = FIRST_TOWN; town < FIRST_TOWN + TOWNS; town++) {
      simulate(
          LongStream.range((long) town * HOUSES, (town + 1L) * HOUSES)
              .mapToObj(House::new)
              .toList());
    }
    if (System.getProperty("cistern.simulated.towns") != null) {
      counts.forEachEntry((what, count) -> System.out.println(what + ": " + count));
      unseen.forEach(System.out::println);
      faults.forEach(System.out::println);
    }
    assertThat(faults).isEmpty();
    assertThat(counts.elementSet())
        .contains("first billed", "first estimated", "first held", "trued up");
  }

  /** Each has a fault, or a healthy coincidence, that is too rare for the first towns. */
  @Test
  void rareHousesAreRightToo() {
    simulate(
        LongStream.of(
                250409, 251933, 257292, 262025, 300669, 301597, 301991, 303191, 305186, 305570,
                305678, 308157, 308201, 308419, 310943, 311322, 311950, 311977, 408011, 459265,
                502559, 504597, 505411, 506428, 507851, 507934, 509628, 509685, 510870, 601080,
                601293, 601677, 602212, 604227, 606243, 606583, 608637, 609967, 610428, 611775,
                615938, 620784, 622013, 623075, 1005290, 1010273, 1011123, 1012250, 1053184,
                1054977, 1505011, 1506324, 1507828, 1511886, 2007422)
            .mapToObj(House::new)
            .toList());

    assertThat(faults).isEmpty();
  }

  private void simulate(List<House> houses) {
    SimulatedTown town = new SimulatedTown(houses);
    List<Map<String, Bill>> first = new ArrayList<>();
    for (int month = 0; month < House.MONTHS; month++) {
      town.deliverUpTo(House.hourOf(SimulatedTown.month(month).to().plusDays(4)));
      checkOwed(town, month, town.bill(month));
      first.add(town.bills(month));
      checkMonth(town, month, first.get(month), "first");
      checkChargedOnce(town, month);
    }
    town.deliverUpTo(Integer.MAX_VALUE);
    SimulatedTown punctual = new SimulatedTown(houses);
    punctual.deliverUpTo(Integer.MAX_VALUE);
    for (int month = 0; month < House.MONTHS; month++) {
      checkOwed(town, month, town.bill(month));
      punctual.bill(month);
    }
    for (int month = 0; month < House.MONTHS; month++) {
      Map<String, Bill> last = town.bills(month);
      checkMonth(town, month, last, "last");
      checkArrivalDecidesNothing(town, first.get(month), last, punctual.bills(month));
    }
    checkChargedOnce(town, House.MONTHS - 1);
    BillCheck.check(town.utility.store, finding -> faults.add(finding.problem()));
  }

  /**
   * A bill that says "billed" is within its read windows of the truth; no healthy meter is held.
   */
  private void checkMonth(SimulatedTown town, int month, Map<String, Bill> bills, String when) {
    BillingPeriod period = SimulatedTown.month(month);
    for (House house : town.houses) {
      for (House.Tenancy tenancy : house.tenancies) {
        int from = Math.max(tenancy.from(), House.hourOf(period.from()));
        int to = Math.min(tenancy.to(), House.hourOf(period.to()));
        Bill bill = bills.get(tenancy.account());
        if (from >= to || bill == null) {
          expect(from >= to && bill == null, house, "has a bill only when served, in " + period);
          continue;
        }
        counts.add(when + " " + bill.status());
        if (house.isHealthy()) {
          counts.add(when + " " + bill.status() + ", healthy");
        }
        String seen =
            "%s %s: %s for a true %d L. %s"
                .formatted(
                    when,
                    period,
                    Utility.brief(bill),
                    house.water.between(from, to),
                    bill.reason());
        if (bill.isHeld()) {
          counts.add(when + " held as " + bill.reasonCode());

          expect(!house.isHealthy(), house, "is healthy, but " + seen);
        } else if (bill.status() == Bill.Status.BILLED) {
          if (!isNearTruth(house, from, to, bill.liters())) {
            judgeWrong(new Twins(house, town.delivered), from, to, bill.liters(), when, seen);
          }
        } else if (bill.flags().contains(Flag.Kind.IDLE.label())) {
          counts.add(when + " estimated as idle" + (house.isHealthy() ? ", healthy" : ""));
          expect(!house.isHealthy() || wasIdle(house, bill), house, "was in use, but " + seen);
        }
      }
    }
  }

  private static boolean wasIdle(House house, Bill bill) {
    return bill.basis().uses().stream()
        .flatMap(use -> use.flags().stream())
        .filter(flag -> flag.kind() == Flag.Kind.IDLE)
        .allMatch(flag -> house.water.between(hourOf(flag.from()) + 1, hourOf(flag.to()) - 4) == 0);
  }

  private static int hourOf(Instant time) {
    return (int) Duration.between(House.timeOf(0), time).toHours();
  }

  /** A wrong bill fails the test unless a twin shows that its cause cannot be seen. */
  private void judgeWrong(
      Twins twins, int from, int to, BigDecimal liters, String when, String seen) {
    List<House> right = twins.all().filter(twin -> isNearTruth(twin, from, to, liters)).toList();
    boolean excused = right.stream().anyMatch(twins::isFaultFree);
    String verdict =
        excused
            ? "right for a fault-free twin"
            : right.isEmpty() ? "wrong" : "wrong, though right for a twin with its other faults";
    counts.add(when + " billed, " + verdict);
    (right.isEmpty() ? faults : unseen).add("%s is %s, %s".formatted(twins.house(), verdict, seen));
  }

  /** From the first month to the latest, the bills of all a house's tenants add up to its water. */
  private void checkChargedOnce(SimulatedTown town, int lastMonth) {
    List<Map<String, Bill>> months =
        IntStream.rangeClosed(0, lastMonth).mapToObj(town::bills).toList();
    for (House house : town.houses) {
      List<Bill> bills =
          months.stream()
              .flatMap(
                  month -> house.tenancies.stream().map(tenancy -> month.get(tenancy.account())))
              .filter(Objects::nonNull)
              .toList();
      // Only a dial shows the water of a gap, and only a real read at each end makes the sum known.
      boolean known =
          bills.stream().noneMatch(Bill::isHeld)
              && bills.stream()
                  .flatMap(bill -> bill.basis().uses().stream())
                  .allMatch(use -> isWhole(use, lastMonth));
      int end = House.hourOf(SimulatedTown.month(lastMonth).to());
      if (known) {
        counts.add("sums checked");
        BigDecimal sum = bills.stream().map(Bill::liters).reduce(BigDecimal.ZERO, BigDecimal::add);
        Twins twins = new Twins(house, town.delivered);
        expect(
            isNearTruth(house, 0, end, sum)
                || twins.all().anyMatch(twin -> isNearTruth(twin, 0, end, sum)),
            house,
            "was charged %s L for %d L up to month %d"
                .formatted(sum, house.water.upTo(end), lastMonth));
      }
    }
  }

  private static boolean isWhole(Basis.Use use, int lastMonth) {
    boolean last = use.source().span().to().equals(SimulatedTown.month(lastMonth).range().to());
    return use.flags().stream()
        .map(Flag::kind)
        .filter(Flag.Kind::isEstimate)
        .allMatch(kind -> kind == Flag.Kind.INTERPOLATED && !last);
  }

  /** Once everything has arrived, the bills are those of a town whose readings were never late. */
  private void checkArrivalDecidesNothing(
      SimulatedTown town,
      Map<String, Bill> first,
      Map<String, Bill> last,
      Map<String, Bill> punctual) {
    for (House house : town.houses) {
      for (House.Tenancy tenancy : house.tenancies) {
        Bill bill = last.get(tenancy.account());
        if (bill == null) {
          continue;
        }
        Bill other = punctual.get(tenancy.account());
        expect(
            bill.isHeld() || other.isHeld() || bill.total().equals(other.total()),
            house,
            "in %s is %s, but on time %s"
                .formatted(bill.period(), Utility.brief(bill), Utility.brief(other)));
        boolean onlyLate =
            house.quirks.stream()
                .filter(House.Quirk::isFault)
                .toList()
                .equals(List.of(House.Quirk.LATE));
        if (onlyLate && first.get(tenancy.account()).status() != Bill.Status.BILLED) {
          counts.add("trued up");
          expect(
              !bill.isHeld() && bill.status() == other.status(),
              house,
              "is not trued up in %s: %s %s"
                  .formatted(bill.period(), Utility.brief(bill), bill.reason()));
        }
      }
    }
  }

  /** The run, the ledger and the issued bills give one sum of what is owed. */
  private void checkOwed(SimulatedTown town, int month, BillRun run) {
    Bills ledger = new Bills(town.utility.store);
    Map<String, BigDecimal> issued = new HashMap<>();
    ledger
        .revisions(SimulatedTown.month(month))
        .forEach(bill -> bill.total().ifPresent(total -> issued.put(bill.accountId(), total)));
    BigDecimal owed = issued.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal listed =
        town.bills(month).values().stream()
            .flatMap(bill -> bill.standingTotal().stream())
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    assertThat(owed).isEqualByComparingTo(listed).isEqualByComparingTo(run.totals().amount());
  }

  private static boolean isNearTruth(House house, int from, int to, BigDecimal liters) {
    long slack = slack(house, from) + slack(house, to) + exchangeSlack(house, from + 1, to);
    return Math.abs(liters.doubleValue() - (double) house.water.between(from, to)) <= slack + 0.01;
  }

  /** Returns the most water that lies between a boundary and a read that may stand for it. */
  private static long slack(House house, int hour) {
    int dialWindow = house.linkEnds().contains(hour) ? LINK_WINDOW : WINDOW;
    // A volume counts whole on one side, and so does a pair that is netted.
    int oneReading =
        house.has(House.Quirk.OTHER_PACE) ? 4 : house.has(House.Quirk.NEGATIVE_PAIR) ? 1 : 0;
    int window = house.kind.isDial() ? dialWindow : oneReading;
    return Math.max(
        house.water.between(hour - window, hour), house.water.between(hour, hour + window));
  }

  /** At an exchange, each of the two meters has a window of its own. */
  private static long exchangeSlack(House house, int from, int to) {
    return house.linkEnds().stream()
        .filter(
            hour ->
                hour >= from
                    && hour < to
                    && house.tenancies.stream().noneMatch(one -> one.from() == hour))
        .mapToLong(hour -> 2 * slack(house, hour))
        .sum();
  }

  private void expect(boolean holds, House house, String otherwise) {
    if (!holds) {
      faults.add(house + " " + otherwise);
    }
  }
}
