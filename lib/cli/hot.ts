// Written by `deno task hot`: the declarations that the usual tmux calls run. A stale list costs only speed.
export const HOT: string[] = `
Call Document Flags Modifiers Mux ProcessTable Programs Search Storage WezTerm activePlace allPlaces answer arrange
assign attempt baseOf basename calledAs callerFromEnvironment canSkipListing checkLength checked choice close colour
command compile compileOne complete concat converge copyOf create decode defaultOf definitionOf dirname distrust
dropClosed encode entries entry expand expandFormat findCommand findOption findPlace findProcess findScope findTarget
findWezTerm finish focus fromRectangle fromRow hasKeeper house idOf implemented inherited instanceAt isExecutable
isInstancePath isLight isParked isSplit isValidState key leaves levelOf libc list lock lookUp mainPath mapPanes
matchOption nameFor number once open optional out ownArguments ownArgv ownValue paint panesOf parkingOf parseColour
parseFlags parsePanes parseRows parseStyle pathTo perPane placeOfPane placeOfWindow placesIn poll privateFolder
readNumber readTab readText recordsOf rectangles rectanglesOf replace rgbOf route run runAll runArguments runOne
runShim sameRectangles searchPath searchTarget selectPane server session sessionOf set setOption shortHash shows
signature sizeOf skipTo splitArguments splitIndex splitModifiers splitTarget stat stateDocument stretch style styleOf
sync tabTitleOf tablesFor text textAt tmuxArguments trace unlessQuiet unzoom valueAt variable which window windowOf
withBuffer within writeAll writeAtomically writeUnlessClosed
`.trim().split(/\s/);
