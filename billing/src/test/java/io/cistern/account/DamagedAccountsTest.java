package io.cistern.account;

import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.MutationTest;
import io.cistern.table.Input;
import java.util.List;
import java.util.Optional;

/** The damaged files that the readings import is tried on, as accounts files. */
class DamagedAccountsTest extends MutationTest {
  @Override
  protected List<Runnable> readers(byte[] file, Input input, ImportOptions options) {
    return List.of(
        () ->
            AccountFiles.ACCOUNTS.run(input, options, Optional.empty(), MutationTest::checkCause));
  }
}
