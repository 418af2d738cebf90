package io.cistern.server.browse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.cistern.Cursor;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Containers;
import io.cistern.container.KeyRange;
import io.cistern.container.Names;
import io.cistern.container.Store;
import java.util.List;
import java.util.Optional;

/** Finds what holds every word of a text, in any case, lazily and in the order of ids. */
public final class Finder {
  private final Store store;
  private final List<String> words;

  public Finder(Store store, String text) {
    this.store = store;
    this.words =
        Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(Names.fold(text));
  }

  public List<String> words() {
    return words;
  }

  /** Searches ids, names, addresses and listed sensors, from the account after the given one. */
  public Cursor<Account> accounts(Optional<String> after) {
    KeyRange ids =
        new KeyRange.Between(after.map(id -> new KeyRange.Bound(id, false)), Optional.empty());
    return new Accounts(store)
        .scan(ids)
        .filter(
            account ->
                matches(
                    account.id(),
                    account.name(),
                    account.address(),
                    account.email(),
                    String.join(" ", account.sensorIds())));
  }

  /** Searches the names that begin with a prefix, from the container after the given one. */
  public Cursor<ContainerInfo> containers(String prefix, Optional<String> after) {
    Containers all = store.containers();
    // No name holds a control character, so this one is the least that can follow a name.
    Cursor<ContainerInfo> listed =
        after.isEmpty()
            ? all.list(prefix)
            : all.list(
                after.get() + '\u0001', prefix + Character.toString(Character.MAX_CODE_POINT));
    return listed.filter(
        info ->
            Names.fold(info.name()).startsWith(Names.fold(prefix))
                && matches(Names.fold(info.name()).substring(Names.fold(prefix).length())));
  }

  private boolean matches(String... texts) {
    return words.isEmpty()
        || words.stream().allMatch(Names.fold(String.join(" ", texts))::contains);
  }
}
