package io.cistern.account;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.cistern.CisternException;
import io.cistern.internal.store.MemoryStores;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetersTest {
  private final Meters meters = new Meters(MemoryStores.newStore());

  @ParameterizedTest
  @CsvSource({
    "kind=odometer,write interval or register",
    "unit=psi,use L",
    "multiplier=0,a number above 0",
    "wraps_at=1e999999999,a number above 0",
    "max_flow=fast,a number above 0",
    "interval=15,like 30s",
    "interval=P1M,like 30s",
    "from=June,Cannot read the time",
    "from=2026-06-02 to=2026-06-01,it starts later"
  })
  void badValueIsRefusedWithWhatToWrite(String fields, String advice) {
    assertThatThrownBy(() -> meter(fields))
        .isInstanceOf(CisternException.class)
        .hasMessageContaining(advice);
  }

  @Test
  void fileOfLinksKeepsSettingsAndFileOfSettingsKeepsLinks() {
    put("kind=register unit=dL");
    put("account_id=A to=2026-06-01", "account_id=B from=2026-06-01");
    put("unit=L");
    assertThat(meters.ofSensor("M1"))
        .containsExactly(
            meter("kind=register unit=L account_id=A to=2026-06-01"),
            meter("kind=register unit=L account_id=B from=2026-06-01"));
  }

  @Test
  void linkReplacesThatOfItsAccountOrOfItsSpanAndLeavesTheOthers() {
    put("account_id=A to=2026-06-01", "account_id=B from=2026-06-01");
    put("account_id=B from=2026-06-05");
    put("account_id=C from=2026-06-05");
    assertThat(meters.ofSensor("m1"))
        .containsExactly(
            meter("account_id=A to=2026-06-01"), meter("account_id=C from=2026-06-05"));
  }

  @Test
  void blankAccountRemovesTheLinks() {
    put("kind=register account_id=A to=2026-06-01", "kind=register account_id=B from=2026-06-01");
    put("account_id= from= to=");
    assertThat(meters.ofSensor("m1")).containsExactly(meter("kind=register"));
  }

  private void put(String... rows) {
    meters.putAll(
        Stream.of(rows).map(MetersTest::meter).toList(),
        Stream.of(rows).flatMap(row -> fields(row).keySet().stream()).toList());
  }

  private static Meter meter(String row) {
    return Meter.parse(fields(row));
  }

  private static Map<String, String> fields(String row) {
    return Splitter.on(' ').withKeyValueSeparator('=').split("sensor_id=m1 " + row);
  }
}
