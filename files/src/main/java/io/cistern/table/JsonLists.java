package io.cistern.table;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the list that holds the rows where JSON wraps them in objects, as in {@code
 * {"meter":"a","readings":[...]}}. A list's name is the keys that lead to it, joined by points.
 */
final class JsonLists {
  private static final Pattern TIME_KEY =
      Pattern.compile("(?i).*(time|date|stamp).*|ts?|start|from");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");
  private static final Pattern READINGS =
      Pattern.compile(
          "(?i).*(readings?|reads|values|data|measurements|intervals|series|records|results|items|usage|consumption)");

  /**
   * The list of rows.
   *
   * @param timed whether its objects have times of their own
   */
  record Choice(String name, boolean timed) {}

  private final JsonParser json;
  private final Map<String, Boolean> timedByList = new LinkedHashMap<>();

  private JsonLists(JsonParser json) {
    this.json = json;
  }

  /**
   * Returns the list that the user names or the file shows, unless its outer objects are the rows.
   */
  static Optional<Choice> choose(FileContent content, Optional<String> wanted) throws IOException {
    try (JsonParser json = JsonGrid.FACTORY.createParser(content.text())) {
      JsonLists lists = new JsonLists(json);
      try {
        return lists.areWrapped(wanted.isPresent())
            ? Optional.of(lists.choose(wanted))
            : Optional.empty();
      } catch (JsonProcessingException | CharConversionException e) {
        if (e instanceof JsonProcessingException syntax && lists.timedByList.containsValue(true)) {
          throw new FileFault(
              "at line " + json.currentLocation().getLineNr() + " " + JsonCells.describe(syntax),
              e);
        }
        return Optional.empty(); // Reading the rows reports it, and may lose only one line.
      }
    }
  }

  /** Decides by the first object, so that a file of plain rows is not read any further. */
  private boolean areWrapped(boolean named) throws IOException {
    boolean inArray = json.nextToken() == JsonToken.START_ARRAY;
    if ((inArray ? json.nextToken() : json.currentToken()) != JsonToken.START_OBJECT) {
      return false;
    }
    boolean timed = survey("", false);
    if (timedByList.isEmpty()) {
      return false;
    }
    boolean alone = json.nextToken() == null;
    boolean wrapped =
        named
            || (alone
                && (!timed
                    || timedByList.keySet().stream()
                        .anyMatch(name -> !name.matches(".*(flags|alarms|events|tags)"))))
            || timedByList.entrySet().stream()
                .anyMatch(
                    list ->
                        list.getValue() && (!timed || READINGS.matcher(list.getKey()).matches()));
    for (; wrapped && json.currentToken() != null; json.nextToken()) {
      if (json.currentToken() == JsonToken.START_OBJECT) {
        survey("", true);
      }
    }
    return wrapped;
  }

  /**
   * Notes the lists in the object at which the parser stands, and returns whether it has a time.
   */
  private boolean survey(String prefix, boolean known) throws IOException {
    boolean timed = known;
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      if (token == JsonToken.START_OBJECT) {
        timed = survey(prefix + key + ".", timed);
      } else if (token == JsonToken.START_ARRAY) {
        surveyList(prefix + key);
      } else {
        timed = timed || isTime(key, json.getText());
      }
    }
    return timed;
  }

  private void surveyList(String name) throws IOException {
    String prefix = name + ".";
    for (JsonToken item = json.nextToken();
        item != null && item != JsonToken.END_ARRAY;
        item = json.nextToken()) {
      if (item == JsonToken.START_OBJECT) {
        timedByList.put(name, survey(prefix, timedByList.getOrDefault(name, false)));
      } else {
        json.skipChildren();
      }
    }
    if (timedByList.size() > FileLimits.COLUMNS) {
      throw new FileFault("it has more than the limit of " + FileLimits.COLUMNS + " lists");
    }
  }

  static boolean isTime(String key, String text) {
    return DATE.matcher(text).matches()
        || (Labels.startsWithDigit(text) && TIME_KEY.matcher(key).matches());
  }

  /** Takes the innermost list whose objects have times, or failing that the outermost. */
  private Choice choose(Optional<String> wanted) throws FileFault {
    Set<String> all = timedByList.keySet();
    List<String> timed =
        all.stream().filter(name -> timedByList.getOrDefault(name, false)).toList();
    List<String> likely =
        wanted.isPresent()
            ? all.stream().filter(wanted.get()::equals).toList()
            : timed.isEmpty()
                ? all.stream()
                    .filter(name -> all.stream().noneMatch(outer -> name.startsWith(outer + ".")))
                    .toList()
                : timed.stream()
                    .filter(
                        name ->
                            timed.stream()
                                .noneMatch(
                                    inner ->
                                        inner.startsWith(name + ".")
                                            && READINGS.matcher(inner).matches()))
                    .toList();
    if (likely.size() != 1) {
      throw new FileFault(
          "its rows could be in any of the lists "
              + FileFault.quoteAll(likely.isEmpty() ? all : likely)
              + ": name one with [option sheet]");
    }
    return new Choice(likely.get(0), !timed.isEmpty() && timed.contains(likely.get(0)));
  }
}
