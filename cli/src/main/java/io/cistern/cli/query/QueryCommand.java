package io.cistern.cli.query;

import com.google.common.collect.Iterables;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.query.Query;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs one TQL query. */
@Command(name = "query", description = "Run a TQL query.")
public final class QueryCommand extends CisternCommand {
  @Parameters(paramLabel = "TQL", description = "Such as \"SELECT SUM(liters) FROM READING_m42\".")
  private String text;

  @Option(
      names = "--as-of",
      paramLabel = "INSTANT",
      description = "See only what had arrived by then.")
  private @Nullable String asOf;

  @Option(
      names = "--param",
      paramLabel = "NAME=TEXT",
      description = "Bind :NAME, or the NAMEth ?, to a text or a time.")
  private Map<String, String> texts = new HashMap<>();

  @Option(names = "--number", paramLabel = "NAME=NUMBER", description = "Bind a number likewise.")
  private Map<String, BigDecimal> numbers = new HashMap<>();

  @Override
  protected ExitStatus run() {
    Query query = Query.parse(text);
    for (Map.Entry<String, ?> value : Iterables.concat(texts.entrySet(), numbers.entrySet())) {
      query = query.bind(value.getKey(), value.getValue());
    }
    query = optionalZone().map(query::inZone).orElse(query);
    query = asOf == null ? query : query.asOf(instant("--as-of", asOf));
    Listings.rows(query.run(store()), this::records, () -> false);
    return ExitStatus.DONE;
  }
}
