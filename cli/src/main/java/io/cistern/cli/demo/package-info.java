/** Commands that make up a town to try Cistern on. */
package io.cistern.cli.demo;
