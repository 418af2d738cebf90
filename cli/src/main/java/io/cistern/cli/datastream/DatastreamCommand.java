package io.cistern.cli.datastream;

import com.google.common.base.Strings;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.column.Nanos;
import io.cistern.container.Version;
import io.cistern.datastream.Datastreams;
import io.cistern.datastream.Saved;
import io.cistern.internal.text.Json;
import io.cistern.output.RecordWriter;
import io.cistern.output.TerminalText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command that works on the store's datastreams. */
abstract class DatastreamCommand extends CisternCommand {
  /** Runs something on the datastreams, as they are or as they were at an option's instant. */
  final <T> T with(@Nullable String asOf, Function<Datastreams, T> work) {
    Instant time = asOf == null ? null : instant("--as-of", asOf);
    try (Datastreams streams = Datastreams.open(store())) {
      return work.apply(time == null ? streams : streams.asOf(time));
    }
  }

  final <T> T with(Function<Datastreams, T> work) {
    return with(null, work);
  }

  /** Lists what a put stored, and says what it could not check. */
  final <T> ExitStatus report(Saved<T> saved, Function<T, List<Object>> idAndVersion) {
    try (RecordWriter out = records("id", "version")) {
      saved.definitions().forEach(definition -> out.write(idAndVersion.apply(definition)));
    }
    saved.warnings().forEach(this::say);
    return ExitStatus.DONE;
  }

  /** Prints a definition as JSON that a put accepts. */
  final ExitStatus show(Map<String, Object> definition) {
    out().println(TerminalText.lines(Json.MAPPER.valueToTree(definition).toPrettyString()));
    return ExitStatus.DONE;
  }

  /** Lists each version of a definition, with the time at which it was stored. */
  final <T> ExitStatus history(List<Version<T>> versions, Function<T, Map<String, Object>> toMap) {
    try (RecordWriter out = records("version", "stored", "definition")) {
      for (int i = 0; i < versions.size(); i++) {
        out.row(i + 1, versions.get(i).arrival(), versions.get(i).row().map(toMap).orElse(null));
      }
    }
    return ExitStatus.DONE;
  }

  /** Returns an end of a span, or null if it is open. */
  static @Nullable Instant bound(Instant time) {
    return time.equals(Nanos.MIN) || time.equals(Nanos.MAX) ? null : time;
  }

  /** Returns text, or null for an empty cell. */
  static @Nullable String cell(String text) {
    return Strings.emptyToNull(text);
  }
}
