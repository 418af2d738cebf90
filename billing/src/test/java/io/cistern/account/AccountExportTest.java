package io.cistern.account;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.Store;
import io.cistern.ingest.ImportOptions;
import io.cistern.internal.store.MemoryStores;
import io.cistern.output.Format;
import io.cistern.table.Input;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AccountExportTest {
  @ParameterizedTest
  @EnumSource(value = Format.class, names = "TABLE", mode = EnumSource.Mode.EXCLUDE)
  void accountsAndMetersImportAgainUnchanged(Format format) {
    Store store = MemoryStores.newStore();
    Account account =
        new Account(
            "007",
            "=Ann",
            "1 High St, Town",
            "",
            List.of("m1", "w,at=a"),
            "town",
            "",
            Map.of("hhsize", "2.5", "zone", "NA"));
    Meter meter =
        Meter.parse(
            Map.of(
                "sensor_id", "m1", "multiplier", "0.5", "account_id", "007", "from", "2026-01-02"));
    new Accounts(store).putAll(List.of(account));
    new Meters(store).putAll(List.of(meter));
    Store copy = MemoryStores.newStore();
    Map.of(Accounts.CONTAINER, AccountFiles.ACCOUNTS, Meters.CONTAINER, AccountFiles.METERS)
        .forEach(
            (name, importer) ->
                importer.run(
                    Input.of(name, exported(store, name, format)),
                    ImportOptions.builder().build(),
                    Optional.of(copy),
                    rejection -> {}));
    assertThat(new Accounts(copy).get("007")).contains(account);
    assertThat(new Meters(copy).ofSensor("m1")).containsExactly(meter);
  }

  private static byte[] exported(Store store, String name, Format format) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    AccountFiles.export(store, name, Optional.empty()).write(format, out);
    return out.toByteArray();
  }
}
