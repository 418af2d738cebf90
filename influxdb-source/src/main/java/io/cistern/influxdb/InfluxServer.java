package io.cistern.influxdb;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.base.CharMatcher;
import io.cistern.UnavailableException;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.ServerSettings;
import io.cistern.datastream.source.Source;
import io.cistern.internal.text.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The InfluxQL endpoint of an InfluxDB server, over connections that are kept alive. */
final class InfluxServer implements RemoteDatabase {
  /** Reads one row of a reply. The parser stands on the row's opening bracket. */
  interface RowReader {
    void read(JsonParser row) throws IOException;

    /** Takes the tags of the rows that follow, if the statement groups by tags. */
    default void beginSeries(Map<String, String> tags) {}
  }

  private static final TypeReference<Map<String, String>> TAGS = new TypeReference<>() {};

  private final ServerSettings settings;
  private final URI endpoint;
  private final String defaultDatabase;
  private final HttpClient client;

  InfluxServer(ServerSettings settings) {
    this.settings = settings;
    try {
      URI url = new URI(settings.url);
      if (url.getHost() == null || url.getUserInfo() != null || url.getQuery() != null) {
        throw settings.badUrl();
      }
      // With a database setting, the URL's path is that of a proxy; without, it names the database.
      String path = CharMatcher.is('/').trimTrailingFrom(url.getRawPath());
      this.endpoint = url.resolve((settings.database.isPresent() ? path : "") + "/query");
      this.defaultDatabase = settings.database.orElse(CharMatcher.is('/').trimFrom(url.getPath()));
    } catch (URISyntaxException e) {
      throw settings.badUrl();
    }
    this.client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(settings.connectTimeout())
            .build();
  }

  @Override
  public RemoteTable open(Source.External source) {
    String database = source.database().isEmpty() ? defaultDatabase : source.database();
    if (database.isEmpty()) {
      throw settings.refusal("name its database, in the source or at the end of the URL");
    }
    return new InfluxMeasurement(this, source, database);
  }

  /** Runs one statement, and returns whether the server cut its rows short. */
  boolean query(String database, String statement, Map<String, String> values, RowReader reader) {
    HttpResponse<byte[]> reply =
        send(
            "?epoch=ns&db=%s&q=%s&params=%s"
                .formatted(
                    encode(database),
                    encode(statement),
                    encode(Json.MAPPER.valueToTree(values).toString())));
    String foreign = "its answer (HTTP " + reply.statusCode() + ") is not InfluxDB's";
    if (reply.statusCode() >= 502) {
      throw settings.down(new IOException("HTTP " + reply.statusCode()));
    }
    boolean answered = false;
    boolean partial = false;
    try (JsonParser json = Json.MAPPER.createParser(reply.body())) {
      json.enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER.mappedFeature());
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        switch (token == JsonToken.FIELD_NAME ? json.currentName() : "") {
          case "error" -> throw settings.refusal(json.nextTextValue());
          case "results" -> answered = true;
          case "partial" -> partial |= json.nextToken() == JsonToken.VALUE_TRUE;
          case "tags" -> {
            json.nextToken();
            reader.beginSeries(json.readValueAs(TAGS));
          }
          case "values" -> {
            json.nextToken();
            while (json.nextToken() == JsonToken.START_ARRAY) {
              reader.read(json);
            }
          }
          default -> {}
        }
      }
    } catch (IOException e) {
      throw settings.refusal(foreign);
    }
    if (!answered || reply.statusCode() != 200) {
      throw settings.refusal(foreign);
    }
    return partial;
  }

  private HttpResponse<byte[]> send(String query) {
    settings.checkUp();
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(endpoint + query));
    if (settings.user.isPresent() || settings.password.isPresent()) {
      byte[] pair =
          (settings.user.orElse("") + ":" + settings.password.orElse(""))
              .getBytes(StandardCharsets.UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
    }
    // The request's own time-out would end with the headers, and let a stalled body hang.
    Future<HttpResponse<byte[]>> reply =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    try {
      return reply.get(settings.timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw settings.down(e.getCause() instanceof Exception cause ? cause : e);
    } catch (TimeoutException e) {
      throw settings.down(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("Cannot wait for the store " + settings.name, e);
    } finally {
      reply.cancel(true);
    }
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  /** The client's connections and thread end once it is unreachable: Java 17 cannot close it. */
  @Override
  public void close() {}
}
