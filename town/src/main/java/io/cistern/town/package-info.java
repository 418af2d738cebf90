/** Made-up towns: seeded readings, accounts and a tariff, for trials, tests and benchmarks. */
package io.cistern.town;
