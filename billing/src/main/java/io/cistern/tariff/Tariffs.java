package io.cistern.tariff;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.Names;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The TARIFFS collection: a row for each name and effective date, with every version kept. Names
 * are found in any case. Thread-safe.
 */
public final class Tariffs {
  public static final String CONTAINER = "TARIFFS";

  /** The effective date of a file that states none. */
  public static final LocalDate ALWAYS = LocalDate.of(1, 1, 1);

  private static final Schema SCHEMA =
      new Schema(
          Stream.of("key", "effective", "name", "id", "owrs")
              .map(column -> Column.of(column, ColumnType.STRING))
              .toList(),
          2);

  private final Store store;
  private final @Nullable Instant asOf;

  public Tariffs(Store store) {
    this(store, null);
  }

  private Tariffs(Store store, @Nullable Instant asOf) {
    this.store = store;
    this.asOf = asOf;
  }

  /** Returns a view that reads the tariffs as they were at a time. */
  public Tariffs asOf(Instant time) {
    return new Tariffs(store, time);
  }

  /**
   * Checks a tariff and stores it. Under a known name, a new effective date is a price change, and
   * a known one is a correction that replaces the text from now on.
   */
  public TariffVersion add(String name, Tariff tariff) {
    if (name.isBlank() || !name.equals(name.strip()) || name.length() > Names.MAX_LENGTH) {
      throw new CisternException("Cannot name a tariff '" + Ascii.truncate(name, 60, "...") + "'");
    }
    tariff.check();
    String hash = Hashing.sha256().hashString(tariff.text(), StandardCharsets.UTF_8).toString();
    TariffVersion version =
        new TariffVersion(
            name, tariff.effectiveDate().orElse(ALWAYS), hash.substring(0, 16), tariff.text());
    Row row =
        SCHEMA.row(
            Names.fold(name), version.effective().toString(), name, version.id(), version.text());
    if (!new Tariffs(store).versions(name).contains(version)) {
      store
          .putCollection(
              ContainerInfo.collection(CONTAINER, SCHEMA).withVersions(ContainerInfo.ALL_VERSIONS))
          .put(row);
    }
    return version;
  }

  /** Returns the versions of a tariff by rising effective date; none if the name is unknown. */
  public List<TariffVersion> versions(String name) {
    return scan(KeyRange.equalTo(Key.of(Names.fold(name))));
  }

  /** Returns every tariff, by name and then by effective date. */
  public List<TariffVersion> all() {
    return scan(KeyRange.ALL);
  }

  private List<TariffVersion> scan(KeyRange range) {
    if (store.containers().find(CONTAINER).isEmpty()) {
      return List.of();
    }
    RowCollection<Row> rows = store.collection(CONTAINER);
    return (asOf == null ? rows : rows.asOf(asOf))
        .scan(range)
        .map(
            row ->
                new TariffVersion(
                    row.require("name", String.class),
                    LocalDate.parse(row.require("effective", String.class)),
                    row.require("id", String.class),
                    row.require("owrs", String.class)))
        .toList();
  }
}
