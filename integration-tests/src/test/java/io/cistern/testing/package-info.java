/** What the tests on real parts share: clusters, and ways to run the command. */
package io.cistern.testing;
