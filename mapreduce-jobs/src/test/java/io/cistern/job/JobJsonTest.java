package io.cistern.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.TimeRange;
import io.cistern.aggregate.Windows;
import io.cistern.analysis.Analysis;
import io.cistern.analysis.LeakRule;
import io.cistern.analysis.Pressure;
import io.cistern.analysis.Survey;
import io.cistern.analysis.Usage;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.calculation.RunPlan;
import io.cistern.export.SeriesExport;
import io.cistern.usage.Rules;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class JobJsonTest {
  private static final Instant NOW = Instant.parse("2026-07-01T10:00:00.123456789Z");
  private static final ZoneId ZONE = ZoneId.of("Europe/Madrid");
  private static final String AWKWARD = "${user.name} \\$ <a>&\"\r\n\u0001\uffff\ud83d\udca7 ";

  /** Sends a plan as YARN does: in the XML of the job's configuration. */
  private static void assertArrives(Record plan) throws IOException {
    Configuration sent = new Configuration(false);
    JobPlan.set(sent, plan);
    ByteArrayOutputStream xml = new ByteArrayOutputStream();
    sent.writeXml(xml);
    Configuration received = new Configuration(false);
    received.addResource(new ByteArrayInputStream(xml.toByteArray()));

    assertThat(JobPlan.of(received, Record.class)).isEqualTo(plan);
  }

  @Test
  void thePlanOfABillRunArrivesWhole() throws IOException {
    BillRequest all =
        BillRequest.of(new BillingPeriod(LocalDate.of(2026, 6, 1), LocalDate.of(2026, 7, 1), ZONE));
    BillRequest some =
        all.forAccounts(List.of("b", AWKWARD))
            .withDefaults("town", "HOME")
            .withCurrentTerms(true)
            .comparing(new BillRequest.Proposal(AWKWARD, "town"));

    assertArrives(new RunPlan(all, "t", 0, NOW, Rules.STANDARD));
    assertArrives(new RunPlan(all.forAccounts(List.of()), "t", 0, NOW, Rules.STANDARD));
    assertArrives(new RunPlan(some, "t", 7, NOW, Rules.of(Map.of("max.flow", 5))));
  }

  @Test
  void thePlansOfAReportAndAnExportArriveWhole() throws IOException {
    Survey survey = new Survey(TimeRange.before(NOW), ZONE, NOW);

    assertArrives(
        new Analysis(
            Analysis.Kind.LEAKS, survey, Windows.Unit.DAY, AWKWARD, new LeakRule(24, 0.1)));
    assertArrives(new SeriesExport.Selection(List.of(AWKWARD), TimeRange.ALL, NOW));
  }

  @Test
  void aShareOfUsageKeepsEveryDigit() {
    BigDecimal liters = new BigDecimal("12345678901234567890.123456789012345678900");
    for (Optional<Pressure> pressure :
        List.of(Optional.<Pressure>empty(), Optional.of(new Pressure(0.1, 0.3, liters, 2)))) {
      Usage share = new Usage("HOME", NOW, liters, BigDecimal.ZERO, 3, 1, pressure);

      assertThat(JobJson.decode(JobJson.encode(share), Usage.class)).isEqualTo(share);
    }
  }
}
