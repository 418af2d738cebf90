package io.cistern.benchmark;

import com.google.common.base.Stopwatch;
import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.Answer;
import io.cistern.benchmark.system.Queryable;
import io.cistern.benchmark.system.Question;
import io.cistern.benchmark.system.Truth;
import io.cistern.benchmark.system.Workload;
import java.time.Duration;
import java.util.List;

/** Queries of the whole town, from the request to the answer's last byte. */
record Queries(Bench bench, Workload town, Queryable system) {
  /** How long each query is repeated after its cold run, for the sake of the servers' compilers. */
  private static final Duration WARM_UP = Duration.ofSeconds(5);

  static void measure(Bench bench, Product product) throws Exception {
    Workload town = bench.workload();
    try (Subject subject = new Subject(bench, product, town)) {
      Queries queries = new Queries(bench, town, subject.compacted().system(Queryable.class));
      queries.system().prepareQueries();
      for (Question question : Question.values()) {
        bench.results().add(workOf(question), town.label(), product.label, queries.time(question));
      }
    }
  }

  private List<Double> time(Question question) throws Exception {
    List<Double> cold = time(question, Trials.ONCE);
    for (Stopwatch watch = Stopwatch.createStarted(); watch.elapsed().compareTo(WARM_UP) < 0; ) {
      time(question, Trials.ONCE);
    }
    List<Double> runs = time(question, bench.trials());
    runs.set(0, cold.get(0));
    return runs;
  }

  private List<Double> time(Question question, Trials trials) throws Exception {
    double[] expected = town.truth().answerTo(question);
    return trials.checked(
        () -> {},
        () -> system.ask(question),
        (Answer answer) -> Truth.check(question.name(), expected, answer.numbers(), 0));
  }

  private static Work workOf(Question question) {
    return switch (question) {
      case SUM_PER_METER -> Work.SUM_PER_METER;
      case UTC_DAYS -> Work.UTC_DAYS;
      case LOCAL_DAYS -> Work.LOCAL_DAYS;
      case HIGH_PRESSURES -> Work.RARE_FILTER;
      case LARGE_DRAWS -> Work.SPREAD_FILTER;
      case LAST_READINGS -> Work.LAST_READINGS;
    };
  }
}
