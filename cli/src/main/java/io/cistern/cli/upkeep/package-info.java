/** Commands that keep a store sound: pack and verify. */
package io.cistern.cli.upkeep;
