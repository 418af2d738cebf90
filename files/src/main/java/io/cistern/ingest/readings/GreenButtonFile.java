package io.cistern.ingest.readings;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.stage.ColumnIds;
import io.cistern.ingest.stage.ParsedBlock;
import io.cistern.ingest.stage.SensorIds;
import io.cistern.ingest.stage.Stage;
import io.cistern.ingest.stage.UtcResolver;
import io.cistern.table.FileContent;
import io.cistern.table.FileFault;
import io.cistern.table.NumberScanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** A Green Button (ESPI) XML file. Each usage point is a sensor, and each interval a reading. */
final class GreenButtonFile implements ReadingFile {
  private static final Pattern XML = Pattern.compile("\\s*+<(\\?xml|!|(\\w+:)?(feed|entry)\\b)");
  private static final List<String> PARTS = List.of("value", "duration", "cost");

  /** Where the intervals of one meter reading go: a column for each of the {@link #PARTS}. */
  private record Target(byte[] sensor, List<Column> columns, String quality) {}

  /** The quality codes of values that were not measured. Any other that is given is "actual". */
  private static final Map<String, String> QUALITIES =
      Map.of("8", "estimated", "9", "estimated", "12", "forecast");

  private final FileContent content;
  private final NavigableMap<Long, Target> targets = new TreeMap<>();
  private final Set<String> sensors = new LinkedHashSet<>();
  private final Set<Column> used = new LinkedHashSet<>();

  GreenButtonFile(FileContent content, ImportOptions options) throws IOException {
    this.content = content;
    GreenButtonFeed feed = new GreenButtonFeed();
    XmlWalk.walk(content, feed);
    NavigableMap<Long, GreenButtonFeed.Channel> channels = feed.channels();
    if (channels.isEmpty()) {
      throw new FileFault("it is XML, but not a Green Button feed with interval readings");
    }
    Map<String, Set<GreenButtonFeed.Channel>> byPoint =
        channels.values().stream()
            .collect(
                Collectors.groupingBy(GreenButtonFeed.Channel::usagePoint, Collectors.toSet()));
    if (byPoint.size() > 1 && options.sensor().isPresent()) {
      throw new FileFault(
          "it has "
              + byPoint.size()
              + " usage points, which [option sensor] would merge: leave [option sensor] out");
    }
    for (Map.Entry<Long, GreenButtonFeed.Channel> entry : channels.entrySet()) {
      GreenButtonFeed.Channel channel = entry.getValue();
      // Utilities number usage points from 1 for each customer, so a file's name is the safer id.
      String sensor =
          options
              .sensor()
              .or(
                  () ->
                      options
                          .fallbackSensor()
                          .map(
                              file ->
                                  byPoint.size() > 1 ? file + "_" + channel.usagePoint() : file))
              .orElse(channel.usagePoint());
      if (sensor.isEmpty()) {
        throw new FileFault("it names no usage point: pass [option sensor]");
      }
      boolean several = byPoint.getOrDefault(channel.usagePoint(), Set.of()).size() > 1;
      String suffix =
          (several ? "_" + channel.meterReading().replaceAll("\\W", "_") : "")
              + (channel.type().reverse() ? "_reverse" : "");
      List<String> units = List.of(channel.type().unit(), "s", "10^-5 of the currency");
      List<Column> columns = new ArrayList<>();
      for (int i = 0; i < PARTS.size(); i++) {
        columns.add(
            Column.of(PARTS.get(i) + Ascii.truncate(suffix, 200, ""), ColumnType.DOUBLE)
                .withUnit(units.get(i)));
      }
      targets.put(
          entry.getKey(), new Target(SensorIds.require(sensor), columns, channel.type().quality()));
      sensors.add(sensor);
    }
  }

  static boolean recognises(String head) {
    return XML.matcher(head).lookingAt();
  }

  @Override
  public String format() {
    return "Green Button XML";
  }

  @Override
  public Map<String, String> understanding() {
    return ImmutableMap.of(
        "format",
        format(),
        "time",
        "the start of each interval",
        "zone",
        "given by the times",
        "sensor",
        sensors.size() == 1 ? sensors.iterator().next() : "one for each usage point",
        "columns",
        ColumnIds.describe(List.copyOf(used)));
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public void parse(Stage stage) throws IOException {
    Intervals intervals = new Intervals(stage);
    XmlWalk.walk(content, intervals);
    stage.add(intervals.out, 0);
  }

  /** Stages each IntervalReading element. */
  private final class Intervals implements XmlWalk.Visitor {
    private final Stage stage;
    private final ParsedBlock out = new ParsedBlock(Stage.PARTITIONS);
    private final UtcResolver utc = new UtcResolver(Optional.empty());
    private final NumberScanner number = new NumberScanner();
    private final Map<String, String> parts = new LinkedHashMap<>();
    private final Map<Column, Integer> ids = new HashMap<>();
    private long entries;
    private long line;

    Intervals(Stage stage) {
      this.stage = stage;
    }

    @Override
    public void start(String name, XMLStreamReader element) {
      if (name.equals("entry")) {
        entries++;
      } else if (name.equals("IntervalReading")) {
        parts.clear();
        line = Math.max(line, element.getLocation().getLineNumber());
      }
    }

    @Override
    public void end(String name, CharSequence text) {
      if (name.equals("IntervalReading")) {
        out.countRow();
        Map.Entry<Long, Target> target = targets.floorEntry(entries);
        String fault = target == null ? "it is in no interval block" : add(target.getValue());
        if (fault != null) {
          out.reject(line, fault, parts.toString(), false);
        }
        stage.addIfFull(out);
      } else if ((name.equals("start") || PARTS.contains(name)) && !text.isEmpty()) {
        parts.put(name, text.toString().strip());
      } else if (name.equals("quality")) {
        parts.merge(
            name,
            text.toString().strip(),
            (first, next) -> QUALITIES.containsKey(first) ? first : next);
      }
    }

    private @Nullable String add(Target target) {
      Long start = Longs.tryParse(parts.getOrDefault("start", ""));
      String fault = start == null ? "it has no start in seconds" : utc.place(start, 0);
      if (fault != null) {
        return fault;
      }
      out.begin(target.sensor(), 0, target.sensor().length, utc, line);
      for (int i = 0; i < PARTS.size(); i++) {
        String text = parts.get(PARTS.get(i));
        if (text == null) {
          continue;
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (!number.scan(bytes, 0, bytes.length, '.') || number.isGrouped() || number.isRounded()) {
          out.abandon();
          return "its "
              + PARTS.get(i)
              + " "
              + FileFault.quote(text)
              + " is not a number of up to 15 digits";
        }
        out.addNumber(ids.computeIfAbsent(target.columns().get(i), this::register), number);
      }
      String quality = parts.getOrDefault("quality", target.quality());
      if (!quality.isEmpty()) {
        Column column = Column.of(target.columns().get(0).name() + "_quality", ColumnType.STRING);
        out.addText(
            ids.computeIfAbsent(column, this::register), QUALITIES.getOrDefault(quality, "actual"));
      }
      out.end();
      return null;
    }

    private int register(Column column) {
      used.add(column);
      return stage.columns().idOf(column);
    }
  }
}
