package io.cistern.server.api;

import com.google.common.collect.ImmutableMap;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.billing.Bill;
import io.cistern.billing.ReviewLine;
import io.cistern.billing.office.BillList;
import io.cistern.billing.office.Directory;
import io.cistern.container.Store;
import io.cistern.server.browse.Finder;
import io.cistern.server.http.Request;
import io.cistern.server.http.Route;
import io.cistern.server.http.TableReply;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Answers with a list of bills, filtered and sorted as the request asks, or with its queues. */
final class BillListReplies {
  private static final TableReply<ReviewLine> LINES =
      new TableReply<ReviewLine>(
              BillRoutes.BILLS.columns(), line -> BillRoutes.BILLS.values().apply(line.bill()))
          .with("at_stake", line -> BillList.codesOf(line).isEmpty() ? null : line.atStake());
  private static final TableReply<BillList.Queue> QUEUES =
      TableReply.<BillList.Queue>of()
          .with("code", BillList.Queue::code)
          .with("held", BillList.Queue::held)
          .with("bills", BillList.Queue::bills)
          .with("at_stake", BillList.Queue::atStake)
          .with(
              "release_ways", queue -> queue.held() ? BillRoutes.releaseWays(queue.code()) : null);

  private static final Map<String, Predicate<Bill>> STATUSES = statuses();
  private static final Map<String, Comparator<ReviewLine>> SORTS =
      Map.of(
          "account_id", BillList.BY_ACCOUNT,
          "status", Comparator.comparing(line -> line.bill().status()),
          "liters", byAmount(bill -> bill.isHeld() ? BigDecimal.ZERO : bill.liters()),
          "adjustment", byAmount(Bill::adjustment),
          "standing_total", byAmount(bill -> bill.standingTotal().orElse(BigDecimal.ZERO)),
          "at_stake", Comparator.comparing(ReviewLine::atStake));

  private final Store store;
  private final Directory directory;

  BillListReplies(Store store, Directory directory) {
    this.store = store;
    this.directory = directory;
  }

  private static Map<String, Predicate<Bill>> statuses() {
    ImmutableMap.Builder<String, Predicate<Bill>> statuses = ImmutableMap.builder();
    for (Bill.Status status : Bill.Status.values()) {
      statuses.put(status.toString(), bill -> bill.status() == status);
    }
    return statuses.put("not_held", bill -> !bill.isHeld()).buildOrThrow();
  }

  /**
   * Returns the route of a list.
   *
   * @param key returns what tells a bill from the list's others, as the value of {@code after}
   */
  Route bills(String path, Function<Request, BillList> list, Function<Bill, String> key) {
    return Route.get(
            path,
            (request, reply) ->
                reply.page(
                    LINES,
                    Cursor.of(select(list.apply(request).lines(), request, key)),
                    line -> key.apply(line.bill())))
        .paged()
        .taking("status", "code", "q", "sort", "order");
  }

  Route queues(String path, Function<Request, BillList> list) {
    return Route.get(
            path,
            (request, reply) -> reply.records(QUEUES, Cursor.of(list.apply(request).queues())))
        .taking("format");
  }

  private List<ReviewLine> select(
      List<ReviewLine> all, Request request, Function<Bill, String> key) {
    Predicate<Bill> status = request.choice("status", STATUSES).orElse(bill -> true);
    Optional<String> code = request.parameter("code");
    Predicate<String> accounts =
        new Finder(store, directory, request.parameter("q").orElse("")).accountIds();
    Comparator<ReviewLine> rising = request.choice("sort", SORTS).orElse(BillList.BY_ACCOUNT);
    boolean falling = request.choice("order", Map.of("asc", false, "desc", true)).orElse(false);
    Comparator<ReviewLine> order =
        (falling ? rising.reversed() : rising).thenComparing(BillList.BY_ACCOUNT);
    Predicate<ReviewLine> onward =
        request
            .parameter("after")
            .map(after -> following(all, after, key, order, request))
            .orElse(line -> true);
    return all.stream()
        .filter(line -> status.test(line.bill()))
        .filter(line -> code.isEmpty() || BillList.codesOf(line).contains(code.get()))
        .filter(line -> accounts.test(line.bill().accountId()))
        .filter(onward)
        .sorted(order)
        .toList();
  }

  /** In the order of ids a page can follow any id. In another, it needs that bill's values. */
  private static Predicate<ReviewLine> following(
      List<ReviewLine> all,
      String after,
      Function<Bill, String> key,
      Comparator<ReviewLine> order,
      Request request) {
    Optional<ReviewLine> last =
        all.stream().filter(line -> key.apply(line.bill()).equals(after)).findAny();
    if (last.isPresent()) {
      return line -> order.compare(line, last.get()) > 0;
    } else if (request.parameter("sort").or(() -> request.parameter("order")).isPresent()) {
      throw new CisternException(
          "Cannot go on after " + after + ": the list has changed. Start from its first page");
    }
    return line -> line.bill().accountId().compareTo(after) > 0;
  }

  private static Comparator<ReviewLine> byAmount(Function<Bill, BigDecimal> amount) {
    return Comparator.comparing(line -> amount.apply(line.bill()));
  }
}
