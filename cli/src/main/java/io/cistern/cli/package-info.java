/**
 * The {@code cistern} command. {@code Main} lists the commands, which are in a package for each
 * subject and only parse, call and print.
 */
package io.cistern.cli;
