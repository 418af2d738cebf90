package io.cistern.billing.calculation;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.billing.BillRequest;
import io.cistern.container.Store;
import io.cistern.internal.storage.Tokens;
import io.cistern.usage.MeterReader;
import io.cistern.usage.Rules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;

/**
 * All that the tasks of one attempt at a run must agree on.
 *
 * @param token begins the marks of the rows that they write
 * @param lastRun the number of the last run whose bills they see
 * @param asOf the last arrival time that they see
 */
public record RunPlan(BillRequest request, String token, long lastRun, Instant asOf, Rules rules) {

  /** Returns a mark for the rows of one attempt at one task. */
  public String newRowToken() {
    return token + "." + Tokens.random();
  }

  /** Returns the ids of the accounts to bill, in order, to be cut into ranges for tasks. */
  public Cursor<String> survey(Store store) {
    return request.accounts().isEmpty()
        ? new Accounts(store).survey()
        : pages(store, "", "").flatMap(page -> Cursor.of(Lists.transform(page, Account::id)));
  }

  /** Returns the accounts with ids from one up to, but without, another. An empty bound is open. */
  public Cursor<List<Account>> pages(Store store, String from, String to) {
    int size = MeterReader.PAGE;
    Accounts accounts = new Accounts(store).asOf(asOf);
    if (request.accounts().isEmpty()) {
      return accounts.between(from, to).pages(size);
    }
    NavigableSet<String> rest = request.accounts().get().tailSet(from, true);
    return Cursor.of(Iterables.partition(to.isEmpty() ? rest : rest.headSet(to), size))
        .map(ids -> requireAll(accounts, ids));
  }

  private static List<Account> requireAll(Accounts accounts, List<String> ids) {
    Map<String, Account> found = Maps.uniqueIndex(accounts.getAll(ids), Account::id);
    List<Account> all = new ArrayList<>(ids.size());
    for (String id : ids) {
      Account account = found.get(id);
      if (account == null) {
        throw new NotFoundException("Cannot find the account " + id);
      }
      all.add(account);
    }
    return all;
  }
}
