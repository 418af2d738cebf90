package io.cistern.examples;

import io.cistern.TimeRange;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.BillingPeriod;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import io.cistern.job.billing.BillingJob;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.Tariffs;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;

/**
 * A water company in one program: it stores accounts, gives each sensor a container of readings,
 * and bills a month with the MapReduce job. Its argument is the folder for an embedded store.
 */
@SuppressWarnings({"JavaUtilDate", "NullAway.Init"}) // the row classes are as plain as can be
public final class WaterCompany {
  static class AccountRecord {
    @RowKey String accountId;
    String billingName, billingAddress, billingEmail;
    String[] sensorIds;
  }

  static class SensorReading {
    @RowKey Date timestamp;
    double liters, psi;
  }

  private static final BillingPeriod MARCH =
      BillingPeriod.month(YearMonth.of(2026, 3), ZoneId.of("Europe/Madrid"));

  private static final String TARIFF =
      """
      metadata:
        bill_unit: kilolitre
      rate_structure:
        RESIDENTIAL_SINGLE:
          service_charge: 10.00
          commodity_charge: 1.50*usage_ccf
          bill: service_charge+commodity_charge
      """;

  private WaterCompany() {}

  public static void main(String[] args) {
    Path folder = Path.of(args.length > 0 ? args[0] : "water-company");
    try (Store store = Cistern.builder().data(folder).open()) {
      run(store, System.out);
    }
  }

  static void run(Store store, PrintStream out) {
    RowCollection<AccountRecord> accounts = store.putCollection("ACCOUNTS", AccountRecord.class);
    accounts.put(account("A-1001", "Mill Lane Bakery", "4 Mill Lane", "m41", "m42"));
    accounts.put(account("A-1002", "Harbour Laundry", "12 Quay Street", "m43"));
    recordMonth(store, "m41", 12.5);
    recordMonth(store, "m42", 7.5);
    recordMonth(store, "m43", 30);

    new Tariffs(store).add("standard", Tariff.parse("standard", TARIFF));
    BillRequest request = BillRequest.of(MARCH).withDefaults("standard", "RESIDENTIAL_SINGLE");
    try (BillRun run = BillingJob.run(store, request, done -> {})) {
      for (Bill bill : run.bills().toList()) {
        out.printf(
            "%s  %s  %s L  %s%n",
            bill.accountId(),
            accounts.get(bill.accountId()).orElseThrow().billingName,
            bill.liters().toPlainString(),
            bill.total().map(BigDecimal::toPlainString).orElse("held: " + bill.reason()));
      }
    }
  }

  private static AccountRecord account(String id, String name, String address, String... sensors) {
    AccountRecord account = new AccountRecord();
    account.accountId = id;
    account.billingName = name;
    account.billingAddress = address;
    account.billingEmail = id + "@example.com";
    account.sensorIds = sensors;
    return account;
  }

  private static void recordMonth(Store store, String sensor, double litersPerHour) {
    List<SensorReading> readings = new ArrayList<>();
    TimeRange month = MARCH.range();
    for (Instant hour = month.from(); month.contains(hour); hour = hour.plusSeconds(3600)) {
      SensorReading reading = new SensorReading();
      reading.timestamp = Date.from(hour);
      reading.liters = litersPerHour;
      reading.psi = 62.5;
      readings.add(reading);
    }
    store.putTimeSeries("READING_" + sensor, SensorReading.class).putAll(readings);
  }
}
