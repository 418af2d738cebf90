package io.cistern.cli.query;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.output.RecordWriter;
import io.cistern.output.ZonedRecordWriter;
import io.cistern.query.QueryResult;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the commands and the shell print about containers and queries. */
public final class Listings {
  /** Starts a result with the given columns. */
  @FunctionalInterface
  interface Output {
    RecordWriter open(List<String> columns);
  }

  private Listings() {}

  /** Prints and closes a result. One that is grouped by window shows times in the window's zone. */
  static void rows(QueryResult result, Output output, BooleanSupplier cancelled) {
    try (result) {
      // A query that fails before its first row prints no header, which would look like an answer.
      boolean more = result.hasNext();
      RecordWriter plain = output.open(Lists.transform(result.schema().columns(), Column::name));
      try (RecordWriter out =
          result
              .windowZone()
              .<RecordWriter>map(zone -> new ZonedRecordWriter(plain, zone))
              .orElse(plain)) {
        for (; more && !cancelled.getAsBoolean(); more = result.hasNext()) {
          out.write(result.next().values());
        }
      }
    }
  }

  static void containers(Store store, String prefix, Output output) {
    try (Cursor<ContainerInfo> all = store.containers().list(prefix);
        RecordWriter out = output.open(List.of("name", "kind", "key", "columns"))) {
      all.forEachRemaining(
          info ->
              out.row(
                  info.name(),
                  word(info.kind()),
                  names(info.schema().keyColumns()),
                  names(info.schema().valueColumns())));
    }
  }

  public static ContainerInfo require(Store store, String name) {
    return store
        .containers()
        .find(name)
        .orElseThrow(() -> new NotFoundException("Cannot find the container '" + name + "'"));
  }

  /** Prints a container's columns, and returns a sentence about the rest of it. */
  static String describe(Store store, String name, Output output) {
    ContainerInfo info = require(store, name);
    Schema schema = info.schema();
    try (RecordWriter out =
        output.open(List.of("column", "type", "key", "unit", "family", "indexes"))) {
      for (int i = 0; i < schema.size(); i++) {
        Column column = schema.column(i);
        String indexes =
            info.indexes().stream()
                .filter(index -> index.columns().stream().anyMatch(column.name()::equalsIgnoreCase))
                .map(index -> index.name() + (index.ready() ? "" : " (unfinished)"))
                .collect(Collectors.joining(", "));
        out.row(
            column.name(),
            Ascii.toLowerCase(column.type().name()),
            i < schema.keyCount(),
            Strings.emptyToNull(column.unit()),
            Strings.emptyToNull(column.family()),
            Strings.emptyToNull(indexes));
      }
    }
    return info.name() + " is a " + word(info.kind()) + options(info) + ".";
  }

  private static String options(ContainerInfo info) {
    if (info.kind() == ContainerInfo.Kind.TIME_SERIES) {
      return " with an HBase row for each "
          + word(info.bucket())
          + info.expiry().map(age -> "; readings expire after " + age).orElse("");
    }
    return info.table().map(table -> " in the table " + table).orElse("")
        + "; versions kept: "
        + (info.versions() == ContainerInfo.ALL_VERSIONS ? "all" : info.versions());
  }

  private static @Nullable String names(List<Column> columns) {
    return Strings.emptyToNull(String.join(", ", Lists.transform(columns, Column::name)));
  }

  private static String word(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name()).replace('_', ' ');
  }
}
