package io.cistern.yaml;

import io.cistern.CisternException;
import io.cistern.yaml.YamlNode.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * Reads YAML, and so JSON, into {@link YamlNode}s. Tags make no objects, a repeated key is refused,
 * and so is a file beyond the limits, with its aliases counted as if they were written out.
 */
public final class Yaml {
  public static final int MAX_CHARACTERS = 3_000_000;
  public static final int MAX_VALUES = 500_000;
  public static final int MAX_NESTING = 50;

  private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");

  /**
   * Text pasted from a web page has no-break spaces. YAML takes them for letters, so a line that
   * they indent would silently become a key of the wrong mapping.
   */
  private static final Pattern PASTED_SPACE = Pattern.compile("(?m)(?:^[ \\t-]*+|:)\\u00a0");

  private final String file;
  private int values;

  private Yaml(String file) {
    this.file = file;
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
      throw new CisternException(
          "Cannot read " + file + ": it is longer than " + MAX_CHARACTERS + " characters");
    }
    Matcher pasted = PASTED_SPACE.matcher(text);
    if (pasted.find()) {
      throw placeAt(file, text, pasted.end() - 1)
          .refusal(
              "it has a no-break space (U+00A0), as text from a web page does: replace each with a plain space");
    }
    try {
      return new Yaml(file).documents(text);
    } catch (MarkedYamlEngineException e) {
      int line = line(e.getProblemMark());
      int start = e.getContextMark().isPresent() ? line(e.getContextMark()) : line;
      String context = start == line ? "" : " (" + e.getContext() + " from line " + start + ")";
      throw invalid(new Place(file, line), e.getProblem() + context, e);
    } catch (ReaderException e) {
      Place place = placeAt(file, text, text.offsetByCodePoints(0, e.getPosition()));
      throw invalid(place, "it holds a control character", e);
    } catch (YamlEngineException e) {
      throw invalid(file, String.valueOf(e.getMessage()), e);
    }
  }

  private List<YamlNode> documents(String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new FailsafeSchema())
            .setBufferSize(text.length() + 1)
            .setMaxAliasesForCollections(MAX_VALUES)
            .build();
    List<YamlNode> documents = new ArrayList<>();
    new CheckingComposer(settings, text)
        .forEachRemaining(document -> documents.add(convert(document, place(document), 0)));
    documents.removeIf(YamlNode::isBlank);
    if (documents.isEmpty()) {
      throw new CisternException("Cannot read " + file + ": it is empty");
    }
    return documents;
  }

  /** Converts a node, and writes out its aliases. One inside its own anchor is nested too deep. */
  private YamlNode convert(Node node, Place place, int depth) {
    checkDepth(place, depth);
    if (++values > MAX_VALUES) {
      throw place.refusal("the file holds more than " + MAX_VALUES + " values");
    }
    if (node instanceof ScalarNode scalar) {
      return scalar(scalar, place);
    }
    if (node instanceof SequenceNode list) {
      return new YamlNode.Sequence(
          place,
          list.getValue().stream().map(item -> convert(item, place(item), depth + 1)).toList());
    }
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    for (NodeTuple entry : ((MappingNode) node).getValue()) {
      Place at = place(entry.getKeyNode());
      String key = convert(entry.getKeyNode(), at, depth + 1).text();
      entries.put(key, convert(entry.getValueNode(), at, depth + 1));
    }
    YamlNode merged = entries.remove("<<");
    if (merged != null) {
      merged.items().forEach(other -> other.entries().forEach(entries::putIfAbsent));
    }
    return new YamlNode.Mapping(place, Collections.unmodifiableMap(entries));
  }

  private static YamlNode scalar(ScalarNode node, Place place) {
    boolean isNull = node.isPlain() && NULLS.contains(node.getValue());
    return new YamlNode.Scalar(place, isNull ? "" : node.getValue());
  }

  private static void checkDepth(Place place, int depth) {
    if (depth > MAX_NESTING) {
      throw place.refusal("it is nested more than " + MAX_NESTING + " deep");
    }
  }

  private Place place(Node node) {
    return new Place(file, line(node.getStartMark()));
  }

  private static Place placeAt(String file, String text, int offset) {
    return new Place(file, (int) text.substring(0, offset + 1).lines().count());
  }

  private static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  private static CisternException invalid(Object where, String problem, Exception cause) {
    return new CisternException("Cannot read " + where + ": not valid YAML: " + problem, cause);
  }

  /** Adds the two checks that the library's composer lacks: of nesting, and of repeated keys. */
  private final class CheckingComposer extends Composer {
    private int depth;

    CheckingComposer(LoadSettings settings, String text) {
      super(settings, new ParserImpl(settings, new StreamReader(settings, text)));
    }

    @Override
    protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
      return nested(() -> super.composeSequenceNode(anchor));
    }

    @Override
    protected Node composeMappingNode(Optional<Anchor> anchor) {
      return nested(() -> super.composeMappingNode(anchor));
    }

    /** The mapping's properties hold the line of each of its keys so far. */
    @Override
    protected Node composeKeyNode(MappingNode mapping) {
      Place at = nextPlace();
      Node node = super.composeKeyNode(mapping);
      if (node instanceof ScalarNode text) {
        String key = scalar(text, at).text();
        Object earlier = mapping.setProperty(key, at.line());
        if (earlier != null) {
          throw at.refusal("the key '" + key + "' repeats the one on line " + earlier);
        }
      }
      return node;
    }

    private Place nextPlace() {
      return new Place(file, line(parser.peekEvent().getStartMark()));
    }

    private <T> T nested(Supplier<T> collection) {
      checkDepth(nextPlace(), depth++);
      T composed = collection.get();
      depth--;
      return composed;
    }
  }
}
