// Written by `deno task hot`: the declarations that the usual tmux calls run. A stale list costs only speed.
export const HOT: string[] = `
Call Document Flags Modifiers Mux ProcessTable Programs Search Storage WezTerm activePlace allPlaces answer assign
attempt baseOf basename calledAs callerFromEnvironment canSkipListing checkLength checked choice colour command
compile compileOne complete concat create decode defaultOf definitionOf dirname distrust encode entries entry expand
expandFormat findCommand findOption findPlace findProcess findScope findTarget findWezTerm fromRectangle fromRow
hasKeeper idOf implemented inherited instanceAt isExecutable isInstancePath isLight isParked isSplit isValidState key
leaves levelOf libc list listPanes lock lookUp mainPath matchOption nameFor number once open optional out ownArguments
ownArgv ownValue paint panesOf parkingOf parseColour parseFlags parsePanes parseRows parseStyle perPane placeOfPane
placeOfWindow placesIn privateFolder readNumber readTab readText recordsOf rectangles rectanglesOf replace rgbOf route
run runAll runArguments runOne runShim sameRectangles searchPath searchTarget selectPane server session sessionOf set
setOption shortHash shows signature sizeOf skipTo splitArguments splitIndex splitModifiers splitTarget stat
stateDocument style styleOf sync tabTitleOf tablesFor text textAt tmuxArguments tmuxVariable trace unlessQuiet valueAt
variable which window windowOf withBuffer within writeAll writeAtomically writeUnlessClosed
`.trim().split(/\s/);
