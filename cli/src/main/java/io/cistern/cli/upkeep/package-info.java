/** Commands that keep a store sound: pack, verify, backup and restore. */
package io.cistern.cli.upkeep;
