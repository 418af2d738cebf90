package io.cistern.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonMappingException;
import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.internal.text.Json;
import io.cistern.internal.text.Times;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import io.undertow.util.PathTemplateMatch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** What a client asked for. A value that cannot be used ends the request with 400. */
public final class Request {
  private static final Pattern SPACES = Pattern.compile(" +");

  private final HttpServerExchange exchange;
  private final Route route;
  private final Limits limits;
  private final Memory memory;
  private final Optional<ZoneId> defaultZone;
  private byte[] sent = {};
  private Optional<User> user = Optional.empty();

  Request(
      HttpServerExchange exchange,
      Route route,
      Limits limits,
      Memory memory,
      Optional<ZoneId> defaultZone) {
    this.exchange = exchange;
    this.route = route;
    this.limits = limits;
    this.memory = memory;
    this.defaultZone = defaultZone;
  }

  /** Returns the person who asks. The server's own tokens name nobody. */
  public Optional<User> user() {
    return user;
  }

  /** Refuses a person whose role is below the one that an action needs. */
  public void require(Role least, String action) {
    if (user.isPresent() && !user.get().role().includes(least)) {
      throw new HttpFailure(
          403,
          "Cannot %s as %s: it needs %s"
              .formatted(
                  action,
                  user.get().role(),
                  least == Role.ADMINISTRATOR ? "the full token" : "the role " + least));
    }
  }

  /** Returns the segment that stands for a variable of the route's path. */
  public String path(String variable) {
    String segment =
        exchange.getAttachment(PathTemplateMatch.ATTACHMENT_KEY).getParameters().get(variable);
    return decode(Objects.requireNonNull(segment, variable).replace("+", "%2B"));
  }

  /** Returns a query parameter, unless it is absent or empty. */
  public Optional<String> parameter(String name) {
    return Optional.ofNullable(exchange.getQueryParameters().get(name))
        .map(values -> decode(values.getLast()))
        .filter(value -> !value.isEmpty());
  }

  /** Returns what a parameter's value stands for among the choices. */
  public <T> Optional<T> choice(String name, Map<String, T> choices) {
    return parameter(name)
        .map(
            value ->
                Optional.ofNullable(choices.get(value))
                    .orElseThrow(
                        () -> unusable(name, "choose from " + new TreeSet<>(choices.keySet()))));
  }

  /** Returns whether a parameter is {@code true}, or stands there without a value. */
  public boolean flag(String name) {
    return choice(name, Map.of("true", true, "1", true, "false", false, "0", false))
        .orElse(exchange.getQueryParameters().containsKey(name));
  }

  /** Returns a parameter that counts records. Past the most, the answer is 413. */
  public Optional<Integer> count(String name, int most) {
    Optional<String> text = parameter(name);
    if (text.isPresent() && !text.get().matches("0*[1-9][0-9]*")) {
      throw unusable(name, "it must be a whole number above 0");
    }
    if (text.isPresent() && Double.parseDouble(text.get()) > most) {
      throw HttpFailure.tooLarge("use " + name + "=" + text.get(), most, "records");
    }
    return text.map(Integer::valueOf);
  }

  /** Returns the zone that the request names, or else the server's. */
  public Optional<ZoneId> optionalZone() {
    try {
      return parameter("zone").map(ZoneId::of).or(() -> defaultZone);
    } catch (DateTimeException e) {
      throw unusable("zone", "name one like Europe/Madrid, or an offset like %2B01:00");
    }
  }

  public ZoneId zone() {
    return optionalZone()
        .orElseThrow(
            () -> new CisternException("Cannot tell the time zone: add one like zone=Europe/Rome"));
  }

  /** Reads ISO 8601, or epoch milliseconds. Epoch seconds have too few digits to pass for those. */
  public Optional<Instant> instant(String name) {
    return parameter(name).map(this::parseInstant);
  }

  private Instant parseInstant(String text) {
    if (text.matches("0|-?[1-9][0-9]{10,12}")) {
      return Instant.ofEpochMilli(Long.parseLong(text));
    }
    if (text.matches("-?[0-9]+")) {
      throw new CisternException(
          "Cannot read the time %s: give epoch milliseconds, of 11 to 13 digits, or write it like 2016-07-01T08:00:00Z"
              .formatted(text));
    }
    return Times.parse(text, this::zone);
  }

  /** Returns the span from {@code from} up to {@code to}. An absent end is open. */
  public TimeRange range() {
    return new TimeRange(
        instant("from").orElse(TimeRange.ALL.from()), instant("to").orElse(TimeRange.ALL.to()));
  }

  /** Returns a {@link #range} that must have both ends. */
  public TimeRange closedRange() {
    if (parameter("from").isEmpty() || parameter("to").isEmpty()) {
      throw new CisternException("Cannot tell the range: give both from and to");
    }
    return range();
  }

  /** Returns whether the body came unpacked, and has at most this many bytes. */
  public boolean hasPlainBody(int mostBytes) {
    return sent.length <= mostBytes && header("Content-Encoding").isEmpty();
  }

  /** Returns a body of readings, unpacked. */
  public byte[] body() {
    String encoding = header("Content-Encoding").orElse("identity");
    if (encoding.equalsIgnoreCase("identity")) {
      return sent;
    } else if (!encoding.equalsIgnoreCase("gzip")) {
      throw new HttpFailure(415, "Cannot unpack the encoding " + encoding + ": use gzip");
    }
    Memory.Buffer unpacked = memory.new Buffer("unpack so large a body", limits.unpackedBytes());
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(sent))) {
      in.transferTo(unpacked);
    } catch (IOException e) {
      throw new HttpFailure(400, "Cannot unpack the body: it is not whole gzip");
    }
    return unpacked.toByteArray();
  }

  /** Reads a body that is a query or a definition. */
  public String document() {
    if (sent.length > Limits.DOCUMENT_BYTES) {
      throw Upload.tooLarge(Limits.DOCUMENT_BYTES);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(sent)).toString();
    } catch (CharacterCodingException e) {
      throw new HttpFailure(400, "Cannot read the body: it is not UTF-8");
    }
  }

  /** Reads a JSON body into a record. */
  public <T> T json(Class<T> type) {
    return json(document(), type);
  }

  /** Reads a JSON {@link #document} into a record. */
  public static <T> T json(String document, Class<T> type) {
    try {
      return Optional.ofNullable(Json.MAPPER.readValue(document, type))
          .orElseThrow(() -> new CisternException("Cannot read the body: it is null"));
    } catch (JacksonException e) {
      String fault =
          e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()
              ? "the field '" + mapping.getPath().get(0).getFieldName() + "' is wrong or unknown"
              : e.getCause() instanceof NullPointerException missing
                  ? missing.getMessage()
                  : "it is not the JSON object that /openapi.yaml describes";
      throw new CisternException("Cannot read the body: " + fault, e);
    }
  }

  void setUser(User known) {
    user = Optional.of(known);
  }

  void setBody(byte[] whole) {
    sent = whole;
  }

  Optional<String> header(String name) {
    return Optional.ofNullable(exchange.getRequestHeaders().getFirst(name));
  }

  /** Returns what may be a token. InfluxDB 1 clients send it as the password of any user. */
  List<String> secrets() {
    List<String> secrets = new ArrayList<>();
    String[] words = SPACES.split(header(Headers.AUTHORIZATION_STRING).orElse("").strip(), 2);
    if (words.length == 2) {
      String credentials = words[0].equalsIgnoreCase("Basic") ? fromBase64(words[1]) : words[1];
      secrets.add(credentials);
      if (credentials.contains(":")) {
        secrets.add(credentials.substring(credentials.indexOf(':') + 1));
      }
    }
    if (route.parameters().contains("p")) {
      parameter("p").ifPresent(secrets::add);
    }
    return secrets;
  }

  /** Refuses a mistyped parameter, which would otherwise give a wrong answer that looks right. */
  void refuseUnknownParameters() {
    for (String name : exchange.getQueryParameters().keySet()) {
      if (!route.parameters().contains(name)) {
        throw new CisternException(
            "Cannot use the parameter '" + name + "': this route takes " + route.parameters());
      }
    }
  }

  private CisternException unusable(String name, String advice) {
    return new CisternException(
        "Cannot use " + name + "=" + parameter(name).orElse("") + ": " + advice);
  }

  private static String fromBase64(String text) {
    try {
      return new String(Base64.getDecoder().decode(text), UTF_8);
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new CisternException("Cannot read the address: write a percent sign as %25", e);
    }
  }
}
