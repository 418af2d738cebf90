package io.cistern.internal.store;

import io.cistern.container.ContainerInfo;
import io.cistern.container.Store;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Random puts, overwrites, removals, packs and drops by two clients, with present and as-of reads
 * compared with a plain model: all along, and again after each kind of upkeep.
 */
public abstract class ModelContract extends Contract {
  private static final int STEPS_PER_DROP = 150;

  /** Runs one seeded sequence of changes on containers of both kinds. */
  protected void runAgainstModel(long seed, int steps) {
    Map<String, Model> models = new TreeMap<>();
    models.put(name + "_a", new CollectionModel(name + "_a", ContainerInfo.DEFAULT_VERSIONS));
    models.put(name + "_b", new CollectionModel(name + "_b", ContainerInfo.ALL_VERSIONS));
    models.put(name + "_c", new CollectionModel(name + "_c", 7));
    models.put(name + "_d", new SeriesModel(name + "_d"));
    models.values().forEach(model -> model.create(store()));
    List<String> names = List.copyOf(models.keySet());
    List<Model> all = List.copyOf(models.values());
    List<Instant> times = new ArrayList<>();
    Random random = new Random(seed);
    for (int step = 0; step < steps; step++) {
      int which = Math.min(random.nextInt(5), 3);
      Model model = all.get(which);
      if (step % STEPS_PER_DROP == STEPS_PER_DROP / 2) {
        client(random).containers().drop(names.get(which));
        model.create(client(random));
      }
      model.change(client(random), random, step);
      times.add(store().now());
      if (random.nextInt(5) == 0) {
        int past = Math.max(0, step - random.nextInt(60));
        model.checkPresent(client(random));
        model.checkPast(client(random), times.get(past), past);
      }
    }
    fixture()
        .afterEachUpkeep(
            name,
            () -> {
              for (Model model : all) {
                model.checkPresent(client(random));
                for (int past = steps - 1; past >= 0; past -= steps / 6) {
                  model.checkPast(client(random), times.get(past), past);
                }
              }
            });
  }

  private Store client(Random random) {
    return random.nextBoolean() ? store() : other();
  }
}
