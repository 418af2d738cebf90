package io.cistern.yaml;

import io.cistern.CisternException;
import io.cistern.yaml.YamlNode.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Reads YAML, and so JSON, into {@link YamlNode}s. Tags make no objects, a repeated key is refused,
 * and so is a file beyond the limits, with its aliases counted as if they were written out.
 */
public final class Yaml {
  public static final int MAX_CHARACTERS = 3_000_000;
  public static final int MAX_VALUES = 500_000;
  public static final int MAX_NESTING = 50;

  private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

  /** The no-break spaces of text from a web page, where they indent a line or follow a key. */
  private static final Pattern PASTED_SPACE = Pattern.compile("(?m)(?:^|\\G|(?<=:))\\u00a0");

  private record Anchored(YamlNode node, int size, int height) {}

  private final String file;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int size;
  private int deepest;

  private Yaml(String file, String text) {
    this.file = file;
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 1).build();
    this.events = new Parse(settings).parseString(withoutTabs(text)).iterator();
  }

  /** YAML allows a tab as space anywhere but in a block's indentation. The parser allows few. */
  private static String withoutTabs(String text) {
    boolean json = text.stripLeading().startsWith("{") || text.stripLeading().startsWith("[");
    return PASTED_SPACE
        .matcher(text)
        .replaceAll(" ")
        .lines()
        .map(
            line -> {
              String content = line.stripLeading();
              boolean indented = !json && !content.isEmpty() && !content.startsWith("#");
              int kept = indented ? line.length() - content.length() : 0;
              return line.substring(0, kept) + line.substring(kept).replace('\t', ' ') + '\n';
            })
        .collect(Collectors.joining());
  }

  /** Parses text that holds one document. Errors name it as {@code file}. */
  public static YamlNode parse(String file, String text) {
    List<YamlNode> documents = parseAll(file, text);
    if (documents.size() > 1) {
      throw documents.get(1).refusal("a second document begins here");
    }
    return documents.get(0);
  }

  /** Parses the documents of a text, of which there must be at least one. */
  public static List<YamlNode> parseAll(String file, String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw tooLong(file);
    }
    try {
      return new Yaml(file, text).documents();
    } catch (MarkedYamlEngineException e) {
      int line = line(e.getProblemMark());
      int start = e.getContextMark().isPresent() ? line(e.getContextMark()) : line;
      String context = start == line ? "" : " (" + e.getContext() + " from line " + start + ")";
      throw invalid(new Place(file, line), e.getProblem() + context, e);
    } catch (ReaderException e) {
      long line = 1 + text.codePoints().limit(e.getPosition()).filter(c -> c == '\n').count();
      throw invalid(new Place(file, (int) line), "it holds a control character", e);
    } catch (YamlEngineException e) {
      throw invalid(file, String.valueOf(e.getMessage()), e);
    }
  }

  private List<YamlNode> documents() {
    List<YamlNode> documents = new ArrayList<>();
    while (events.hasNext()) {
      if (events.next() instanceof NodeEvent event) {
        YamlNode document = node(event, place(event), 0);
        if (!document.isBlank()) {
          documents.add(document);
        }
      }
    }
    if (documents.isEmpty()) {
      throw new CisternException("Cannot read " + file + ": it is empty");
    }
    return documents;
  }

  private YamlNode node(NodeEvent event, Place place, int depth) {
    if (event instanceof AliasEvent alias) {
      Anchored target = anchors.get(alias.getAlias().getValue());
      if (target == null) {
        throw refusal(place, "*" + alias.getAlias().getValue() + " names no earlier anchor");
      }
      count(place, target.size, depth + target.height);
      return target.node;
    }
    int sizeBefore = size;
    int deepestBefore = deepest;
    deepest = depth;
    count(place, 1, depth);
    YamlNode node =
        event instanceof ScalarEvent scalar
            ? new YamlNode.Scalar(
                place,
                scalar.isPlain() && NULLS.contains(scalar.getValue()) ? "" : scalar.getValue())
            : event.getEventId() == Event.ID.SequenceStart
                ? sequence(place, depth + 1)
                : mapping(place, depth + 1);
    Anchored anchored = new Anchored(node, size - sizeBefore, deepest - depth);
    event.getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), anchored));
    deepest = Math.max(deepest, deepestBefore);
    return node;
  }

  private YamlNode sequence(Place place, int depth) {
    List<YamlNode> items = new ArrayList<>();
    while (events.next() instanceof NodeEvent item) {
      items.add(node(item, place(item), depth));
    }
    return new YamlNode.Sequence(place, List.copyOf(items));
  }

  private YamlNode mapping(Place place, int depth) {
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    while (events.next() instanceof NodeEvent keyEvent) {
      Place at = place(keyEvent);
      String key = node(keyEvent, at, depth).text();
      YamlNode earlier = entries.put(key, node((NodeEvent) events.next(), at, depth));
      if (earlier != null) {
        throw refusal(
            at, "the key '" + key + "' repeats the one on line " + earlier.place().line());
      }
    }
    YamlNode merged = entries.remove("<<");
    if (merged != null) {
      merged.items().forEach(other -> other.entries().forEach(entries::putIfAbsent));
    }
    return new YamlNode.Mapping(place, Collections.unmodifiableMap(entries));
  }

  private void count(Place place, int values, int depth) {
    size += values;
    deepest = Math.max(deepest, depth);
    if (size > MAX_VALUES) {
      throw refusal(place, "the file holds more than " + MAX_VALUES + " values");
    }
    if (depth > MAX_NESTING) {
      throw refusal(place, "it is nested more than " + MAX_NESTING + " deep");
    }
  }

  private Place place(Event event) {
    return new Place(file, line(event.getStartMark()));
  }

  private static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  private static CisternException refusal(Place place, String cause) {
    return new YamlNode.Scalar(place, "").refusal(cause);
  }

  private static CisternException invalid(Object where, String problem, Exception cause) {
    return new CisternException("Cannot read " + where + ": not valid YAML: " + problem, cause);
  }

  private static CisternException tooLong(String file) {
    return new CisternException(
        "Cannot read " + file + ": it is longer than " + MAX_CHARACTERS + " characters");
  }
}
