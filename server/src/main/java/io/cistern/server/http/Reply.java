package io.cistern.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.cistern.Cursor;
import io.cistern.internal.text.Json;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.net.URLEncoder;
import java.nio.Buffer;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The answer to one request. Send at most one body. */
public final class Reply {
  static final String JSON = "application/json";
  private static final Map<String, Format> FORMATS =
      Map.of("json", Format.JSON, "csv", Format.CSV, "jsonl", Format.JSONL);

  private final HttpServerExchange exchange;
  private final Request request;
  private final Limits limits;
  private final Memory memory;

  Reply(HttpServerExchange exchange, Request request, Limits limits, Memory memory) {
    this.exchange = exchange;
    this.request = request;
    this.limits = limits;
    this.memory = memory;
  }

  public void header(String name, String value) {
    exchange.getResponseHeaders().put(new HttpString(name), value);
  }

  public void json(Object value) throws IOException {
    Memory.Buffer body = buffer();
    body.write(Json.MAPPER.writeValueAsBytes(value));
    body.writeTo(begin(JSON));
  }

  public void text(String mediaType, String text) throws IOException {
    begin(mediaType + "; charset=utf-8").write(text.getBytes(UTF_8));
  }

  /** Returns the stream for a body of this type. Leave it open. */
  public OutputStream begin(String contentType) {
    exchange.setStatusCode(200).getResponseHeaders().put(Headers.CONTENT_TYPE, contentType);
    return exchange.getOutputStream();
  }

  /** Sends all the items once the last is read, so that every failure gets its status. */
  public <T> void records(TableReply<T> table, Cursor<T> items) throws IOException {
    try (items) {
      Format format = format();
      Memory.Buffer body = buffer();
      write(format, table, items, body);
      body.writeTo(begin(contentType(format)));
    }
  }

  /**
   * Sends the first {@code limit} items, and links to the next page if there is one. Without a
   * limit it {@linkplain #stream streams} them all.
   *
   * @param key returns the value of {@code after} that continues after an item
   */
  public <T> void page(TableReply<T> table, Cursor<T> items, Function<T, String> key)
      throws IOException {
    try (items) {
      Optional<Integer> limit = request.count("limit", Limits.PAGE_RECORDS);
      if (limit.isEmpty()) {
        stream(table, Cursor.of(items, () -> {}));
        return;
      }
      Format format = format();
      Memory.Buffer body = buffer();
      AtomicReference<@Nullable T> last = new AtomicReference<>();
      Cursor<T> page =
          items
              .limit(limit.get())
              .map(
                  item -> {
                    last.set(item);
                    return item;
                  });
      write(format, table, page, body);
      if (items.hasNext()) {
        String next = addressAfter(key.apply(Objects.requireNonNull(last.get())));
        header("Link", "<" + next + ">; rel=\"next\"");
      }
      body.writeTo(begin(contentType(format)));
    }
  }

  /** Sends items as they are read. A failure after the first few breaks the connection. */
  public <T> void stream(TableReply<T> table, Cursor<T> items) {
    try (items) {
      Format format = format();
      write(format, table, items, begin(contentType(format)));
    }
  }

  private static <T> void write(
      Format format, TableReply<T> table, Cursor<T> items, OutputStream out) {
    // Closed only on success: closing ends the JSON array, and part of an answer would look whole.
    RecordWriter records =
        RecordWriter.open(
            format, table.columns(), new BufferedWriter(new OutputStreamWriter(out, UTF_8)));
    for (long count = 0; items.hasNext(); count++) {
      if (count == Limits.STREAM_RECORDS) {
        throw HttpFailure.tooLarge("send so many records at once", count, "records");
      }
      records.write(table.values().apply(items.next()));
    }
    records.close();
  }

  private Memory.Buffer buffer() {
    return memory.new Buffer("send so large a result at once", limits.unpackedBytes());
  }

  private Format format() {
    boolean acceptsCsv = request.header("Accept").orElse("").startsWith("text/csv");
    return request.choice("format", FORMATS).orElse(acceptsCsv ? Format.CSV : Format.JSON);
  }

  private static String contentType(Format format) {
    return switch (format) {
      case CSV -> "text/csv; charset=utf-8";
      case JSONL -> "application/x-ndjson";
      default -> JSON;
    };
  }

  private String addressAfter(String key) {
    StringJoiner query = new StringJoiner("&", exchange.getRequestPath() + "?", "");
    Splitter.on('&')
        .omitEmptyStrings()
        .splitToStream(exchange.getQueryString())
        .filter(pair -> !pair.startsWith("after="))
        .forEach(query::add);
    return query.add("after=" + URLEncoder.encode(key, UTF_8)).toString();
  }
}
