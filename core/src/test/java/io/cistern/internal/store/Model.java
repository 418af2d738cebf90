package io.cistern.internal.store;

import io.cistern.container.Store;
import java.time.Instant;
import java.util.Random;

/** What one container should hold, kept in plain memory. Changes are numbered by steps. */
interface Model {
  /** Creates the container, which is absent, and forgets whatever an earlier one held. */
  void create(Store store);

  /** Makes one random change to both the container and the model. */
  void change(Store store, Random random, int step);

  void checkPresent(Store store);

  /** Checks the container as of a time just after the given step. */
  void checkPast(Store store, Instant time, int step);
}
