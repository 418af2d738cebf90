package io.cistern.server.api;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.OptionName;
import io.cistern.account.AccountFiles;
import io.cistern.column.ColumnType;
import io.cistern.container.Store;
import io.cistern.ingest.Destination;
import io.cistern.ingest.ImportListener;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.readings.Importer;
import io.cistern.ingest.records.RecordImporter;
import io.cistern.output.ValueText;
import io.cistern.server.http.HttpFailure;
import io.cistern.server.http.Reply;
import io.cistern.server.http.Request;
import io.cistern.server.http.Role;
import io.cistern.server.http.Route;
import io.cistern.server.http.User;
import io.cistern.server.http.Users;
import io.cistern.table.Input;
import io.cistern.table.TableOptions;
import io.cistern.table.TimeStyle;
import io.cistern.table.UnreadableFileException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports a file that is sent as a request's body, as {@code cistern import} and its like do. */
public final class UploadRoutes {
  private static final int PREVIEW_ROWS = 10;
  private static final int LISTED_REJECTIONS = 1000;
  private static final Map<String, Optional<RecordImporter<?>>> KINDS =
      Map.of(
          "readings", Optional.empty(),
          "accounts", Optional.of(AccountFiles.ACCOUNTS),
          "meters", Optional.of(AccountFiles.METERS));
  private static final Map<String, TimeStyle> DATE_ORDERS =
      Map.of("dmy", TimeStyle.DMY, "mdy", TimeStyle.MDY, "ymd", TimeStyle.YMD);
  private static final Map<String, Character> DECIMAL_MARKS = Map.of("point", '.', "comma", ',');
  private static final Map<String, Character> DELIMITERS =
      Map.of("comma", ',', "semicolon", ';', "tab", '\t', "space", ' ', "bar", '|');
  private static final Map<String, TimeUnit> PRECISIONS =
      Map.of(
          "s", TimeUnit.SECONDS,
          "ms", TimeUnit.MILLISECONDS,
          "us", TimeUnit.MICROSECONDS,
          "ns", TimeUnit.NANOSECONDS);

  /** A file that is in memory, and that the list of imports shows with who sent it. */
  private record Sent(String name, String location, byte[] content) implements Input {
    @Override
    public long size() {
      return content.length;
    }

    @Override
    public InputStream open() {
      return new ByteArrayInputStream(content);
    }
  }

  private final Store store;

  public UploadRoutes(Store store) {
    this.store = store;
  }

  public List<Route> routes() {
    return List.of(
        Route.of("POST", "/api/imports", this::upload)
            .forRole(Role.CLERK)
            .withFileAsBody()
            .taking("name", "kind", "dry_run", "zone", "date_order", "decimal", "precision")
            .taking("sensor", "sensor_column", "wide", "time_column", "channel_column", "columns")
            .taking("text_column", "number_column", "keep_last", "replace")
            .taking("delimiter", "encoding", "sheet"));
  }

  private void upload(Request request, Reply reply) throws IOException {
    String name = request.parameter("name").orElse("the body");
    String sender = request.user().map(User::name).orElse(Users.NOBODY);
    Input file = new Sent(name, name + ", uploaded by " + sender, request.body());
    List<Map<String, Object>> rejections = new ArrayList<>();
    ImportListener listener =
        rejection -> {
          if (rejections.size() < LISTED_REJECTIONS) {
            rejections.add(
                ImmutableMap.of(
                    "line", rejection.line(),
                    "cause", spell(rejection.cause()),
                    "row", rejection.row()));
          }
        };
    ImportResult result;
    try {
      result = importFile(request, file, listener);
    } catch (UnreadableFileException e) {
      // Its cause is an IOException, which would pass for a failure of the store.
      throw new HttpFailure(400, spell(String.valueOf(e.getMessage())));
    }
    boolean dry = request.flag("dry_run");
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("understanding", result.understanding());
    fields.put("sensors", result.sensors());
    fields.put("read", result.read());
    fields.put("stored", dry ? null : result.stored());
    fields.put("repeated", dry ? null : result.repeated());
    fields.put("rejected", result.rejected());
    fields.put("notes", Lists.transform(result.notes(), UploadRoutes::spell));
    fields.put(
        "first_rows", inZone(result.firstRows(), request.optionalZone().orElse(ZoneOffset.UTC)));
    fields.put("rejections", rejections);
    reply.json(fields);
  }

  private static List<Map<String, @Nullable Object>> inZone(
      List<Map<String, @Nullable Object>> rows, ZoneId zone) {
    return Lists.transform(
        rows,
        row ->
            Maps.<String, @Nullable Object, @Nullable Object>transformValues(
                row,
                value -> value instanceof Instant time ? ValueText.of(time.atZone(zone)) : value));
  }

  private ImportResult importFile(Request request, Input file, ImportListener listener) {
    ImportOptions options = options(request);
    boolean dry = request.flag("dry_run");
    Optional<RecordImporter<?>> records = request.choice("kind", KINDS).flatMap(kind -> kind);
    if (records.isPresent()) {
      return records
          .get()
          .run(file, options, dry ? Optional.empty() : Optional.of(store), listener);
    }
    return dry
        ? Importer.run(file, options, Destination.of(store, Destination.NOWHERE.loader()), listener)
        : Importer.run(file, options, store, request.flag("replace"), listener);
  }

  private static ImportOptions options(Request request) {
    if (Stream.of("sensor", "sensor_column", "wide").filter(present(request)).count() > 1) {
      throw new CisternException("Cannot use more than one of sensor, sensor_column and wide");
    } else if (Stream.of("wide", "channel_column").allMatch(present(request))) {
      throw new CisternException("Cannot use both wide and channel_column");
    } else if (names(request, "time_column").size() > 6) {
      throw new CisternException("Cannot use over six time columns: a time has no more parts");
    }
    ImportOptions.Builder options =
        ImportOptions.builder()
            .table(
                new TableOptions(
                    request.parameter("encoding").map(UploadRoutes::charset),
                    request.choice("delimiter", DELIMITERS),
                    request.parameter("sheet")))
            .zone(request.optionalZone().orElse(null))
            .dateOrder(request.choice("date_order", DATE_ORDERS).orElse(null))
            .decimalMark(request.choice("decimal", DECIMAL_MARKS).orElse(null))
            .precision(request.choice("precision", PRECISIONS).orElse(null))
            .sensor(request.parameter("sensor").orElse(null))
            .sensorColumn(request.parameter("sensor_column").orElse(null))
            .wide(request.parameter("wide").orElse(null))
            .timeColumns(names(request, "time_column"))
            .channelColumns(names(request, "channel_column"))
            .columnNames(names(request, "columns"))
            .keepLast(request.flag("keep_last"))
            .previewRows(PREVIEW_ROWS);
    names(request, "text_column").forEach(column -> options.type(column, ColumnType.STRING));
    names(request, "number_column").forEach(column -> options.type(column, ColumnType.DOUBLE));
    return options.build();
  }

  private static Predicate<String> present(Request request) {
    return name -> request.parameter(name).isPresent();
  }

  private static List<String> names(Request request, String parameter) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(request.parameter(parameter).orElse(""));
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new CisternException("Cannot use encoding=" + name + ": name one like windows-1252", e);
    }
  }

  /** Names the options that a message advises as this route's parameters. */
  private static String spell(String message) {
    return OptionName.spell(message, name -> name.replace('-', '_'));
  }
}
