package io.cistern.billing.presentation;

import com.google.common.collect.Multimaps;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.TimeRange;
import io.cistern.UnavailableException;
import io.cistern.billing.Amounts;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.price.Price;
import io.cistern.billing.price.TariffBook;
import io.cistern.container.Store;
import io.cistern.usage.Flag;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A bill worked out again, from the readings and the tariff as they were when it was made. Where
 * the readings are no longer to be had, it is priced from the litres that the bill kept.
 */
public final class Explanation {
  /**
   * One step on the way from reads to cents.
   *
   * @param topic what it is about, such as a sensor or a tariff
   */
  public record Step(
      String topic, String detail, Optional<BigDecimal> liters, Optional<BigDecimal> amount) {}

  /** The litres of one local day. */
  public record Day(LocalDate date, BigDecimal measured, BigDecimal estimated) {}

  private final Store store;
  private final Bill bill;
  private final Basis basis;
  private final SortedMap<Integer, Basis.Use> measured = new TreeMap<>();
  private final Map<MeterSpan, List<Flag>> flags = new HashMap<>();
  private final List<Day> days = new ArrayList<>();
  private Optional<Price> price = Optional.empty();
  private String priceFault = "";

  private Explanation(Store store, Bill bill) {
    this.store = store;
    this.bill = bill;
    this.basis = bill.basis();
    bill.period()
        .from()
        .datesUntil(bill.period().to())
        .forEach(date -> days.add(new Day(date, BigDecimal.ZERO, BigDecimal.ZERO)));
  }

  public static Explanation of(Store store, Bill bill) {
    return ofAll(store, List.of(bill)).get(0);
  }

  /** Explains up to some hundreds of bills, with one scan for those of each run. */
  public static List<Explanation> ofAll(Store store, List<Bill> bills) {
    List<Explanation> all = bills.stream().map(bill -> new Explanation(store, bill)).toList();
    Multimaps.index(all, one -> Map.entry(one.bill.asOf(), one.basis.rules()))
        .asMap()
        .forEach(
            (run, some) -> measure(new MeterReader(store, run.getKey(), run.getValue()), some));
    TariffBook book = new TariffBook(store);
    all.stream().filter(one -> !one.bill.isHeld()).forEach(one -> one.reprice(book));
    return all;
  }

  public Bill bill() {
    return bill;
  }

  /** Returns whether the readings, read again, give the very litres and reads of the bill. */
  public boolean readingsAgree() {
    return basis.usesAgree(List.copyOf(measured.values()));
  }

  /** Returns the total that pricing the bill's litres again gives; empty for a hold. */
  public Optional<BigDecimal> recalculatedTotal() {
    return price.map(again -> again.total().add(basis.extraAmount()));
  }

  /** Returns each day of the period, or none unless {@link #readingsAgree}. */
  public List<Day> days() {
    return readingsAgree() ? List.copyOf(days) : List.of();
  }

  public List<Step> steps() {
    return new Narrative(this).steps();
  }

  /** Returns every raw reading behind the bill, meter by meter, with what became of it. */
  public Cursor<RawReading> readings() {
    return Cursor.of(basis.uses()).flatMap(this::readings);
  }

  /** Returns the steps as lines of text under their topics. */
  public String text() {
    StringBuilder text = new StringBuilder();
    String topic = "";
    for (Step step : steps()) {
      if (!step.topic.equals(topic)) {
        text.append(topic.isEmpty() ? "" : "\n").append(step.topic).append('\n');
        topic = step.topic;
      }
      text.append("  ").append(step.detail);
      step.liters.ifPresent(
          liters -> text.append(": ").append(liters.toPlainString()).append(" L"));
      step.amount.ifPresent(amount -> text.append(": ").append(amount.toPlainString()));
      text.append('\n');
    }
    return text.toString();
  }

  Cursor<RawReading> readings(Basis.Use use) {
    return RawReading.behind(store, use, flags.getOrDefault(use.source(), List.of()), bill.asOf());
  }

  Store store() {
    return store;
  }

  Basis basis() {
    return basis;
  }

  Optional<Price> price() {
    return price;
  }

  /** Returns why the bill could not be priced again, or empty. */
  String priceFault() {
    return priceFault;
  }

  /** Returns the price behind a part of the bill, if pricing again gave just that part. */
  Optional<Price.Share> shareOf(Basis.Part part) {
    return price.stream()
        .flatMap(again -> again.shares().stream())
        .filter(share -> share.toPart().equals(part))
        .findFirst();
  }

  private static void measure(MeterReader reader, Collection<Explanation> some) {
    List<MeterSpan> spans = new ArrayList<>();
    List<Consumer<Measurement>> takers = new ArrayList<>();
    for (Explanation one : some) {
      for (int i = 0; i < one.basis.uses().size(); i++) {
        int position = i;
        spans.add(one.basis.uses().get(i).source());
        takers.add(measurement -> one.add(position, measurement));
      }
    }
    try (reader) {
      reader.read(spans, (measurement, index) -> takers.get(index).accept(measurement));
    }
  }

  private void add(int position, Measurement measurement) {
    measured.put(position, Basis.Use.of(measurement));
    flags.put(measurement.source(), measurement.flags());
    if (!measurement.source().meter().isDelivery()) {
      return;
    }
    BillingPeriod period = bill.period();
    days.replaceAll(
        day -> {
          TimeRange range =
              new TimeRange(period.midnight(day.date), period.midnight(day.date.plusDays(1)));
          return new Day(
              day.date,
              Amounts.trim(day.measured.add(measurement.liters(range))),
              Amounts.trim(day.estimated.add(measurement.estimated(range))));
        });
  }

  private void reprice(TariffBook book) {
    try {
      price = Optional.of(Price.again(book, basis, bill.period()));
    } catch (UnavailableException e) {
      throw e;
    } catch (CisternException e) {
      priceFault = String.valueOf(e.getMessage());
    }
  }
}
