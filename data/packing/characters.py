"""The one name of each character whose labels are short, misspelt, or change with their rank.

An entry is a name and its labels, in small letters and without stops. A label that is followed by
an act and a scene means that character only there. Any other label is itself the name.
"""

_CHARACTERS = {
    "alls-well-that-ends-well": """
        King of France: king; Lavatch: clown; Rinaldo: steward; Duke of Florence: duke""",
    "antony-and-cleopatra": "Thyreus: thymus",
    "as-you-like-it": "Sir Oliver Martext: martext",
    "comedy-of-errors": "Solinus: duke; Aemilia: abbess",
    "coriolanus": "Coriolanus: marcius; Lartius: titus lartius; Young Marcius: boy",
    "cymbeline": "First Gaoler: gaoler",
    "hamlet": """
        Bernardo: ber; Francisco: fran; Horatio: hor; Marcellus: mar; Claudius: king;
        Cornelius: cor; Voltimand: volt; Laertes: laer; Polonius: pol; Hamlet: ham;
        Gertrude: queen; Ophelia: oph; Reynaldo: rey; Rosencrantz: ros; Guildenstern: guil, guild;
        First Player: i play, i player; Prologue: pro; Player King: p king; Player Queen: p queen;
        Lucianus: luc; Fortinbras: for, fort; Captain: capt; Gentleman: gent; Sailor: i sailor;
        Messenger: mess; First Gravedigger: 1 clown; Second Gravedigger: 2 clown;
        Priest: 1 priest; Osric: osr; Ambassador: 1 ambassador""",
    "henry-iv-part-1": """
        Henry IV: king; Westmoreland: west; Falstaff: fal; Prince Hal: prince; Poins: pointz;
        Worcester: wor; Northumberland: north; Hotspur: hot; First Carrier: 1 car, car;
        Second Carrier: 2 car; Ostler: ost; Gadshill: gads; Chamberlain: cham; Bardolph: bard;
        Thieves: fals and gads and &c; Lady Percy: lady, lady p; Servant: serv; Francis: fran;
        Vintner: vint; Mistress Quickly: host; Sheriff: sher; Mortimer: mort; Glendower: glend;
        Douglas: doug; Messenger: mess; Vernon: ver; Archbishop of York: arch;
        Sir Michael: sir m; Lancaster: lan""",
    "henry-iv-part-2": """
        Henry IV: king; Prince Hal: prince, king 5.2, king 5.5; Mistress Quickly: hostess;
        Doll Tearsheet: doll; Archbishop of York: archbishop""",
    "henry-v": """
        Henry V: king henry, king; Mistress Quickly: hostess; Ambassador: first ambassador;
        King of France: french king""",
    "henry-vi-part-1": """
        Henry VI: king; Joan la Pucelle: pucelle; York: plantagenet; Winchester: cardinal;
        John Talbot: john; Bastard of Orleans: bastard; Countess of Auvergne: countess""",
    "henry-vi-part-2": """
        Henry VI: king, king henry; Queen Margaret: queen; Gloucester: gloster;
        Cardinal Beaufort: cardinal; Duchess of Gloucester: duchess; Margery Jourdain: jourdain;
        Bevis: george; Simpcox's Wife: wife; William Stafford: brother""",
    "henry-vi-part-3": """
        Henry VI: king henry; Edward IV: edward, king edward; Richard: gloster; Clarence: george;
        Queen Elizabeth: lady grey; King Lewis: lewis; Prince Edward: prince;
        Sir John Mortimer: sir john""",
    "henry-viii": """
        Henry VIII: king; Queen Katherine: katherine; Anne Bullen: anne;
        Prologue: prologue speaker; Epilogue: epilogue speaker""",
    "john": "Citizen: first citizen",
    "julius-caesar": """
        Cinna the Poet: cinna 3.3; Ghost of Caesar: ghost; Young Cato: cato;
        Titinius and Messala: titinius messala; Varro and Claudius: varro claudius""",
    "lear": """
        Gloucester: glou; Edmund: edm; Goneril: gon; Cordelia: cor; Regan: reg; Albany: alb;
        Cornwall: corn; Burgundy: bur; King of France: france; Edgar: edg; Oswald: osw;
        Gentleman: gent; Curan: cur; First Servant: first serv; Second Servant: second serv;
        Third Servant: third serv; Messenger: mess; Doctor: phys, doct; Captain: capt;
        Herald: her; Officer: off""",
    "loves-labours-lost": "King of Navarre: king; Princess of France: princess",
    "macbeth": "First Murderer: murderer; English Doctor: doctor 4.3; Macduff's Son: son",
    "measure-for-measure": """
        Duke Vincentio: duke; Mistress Overdone: bawd; Pompey: clown; Friar Thomas: friar;
        Friar Peter: peter""",
    "merchant-of-venice": "Duke of Venice: duke; Prince of Arragon: arragon; Old Gobbo: gobbo",
    "merry-wives-of-windsor": """
        Mistress Page: mrs page; Mistress Ford: mrs ford; Mistress Quickly: quickly;
        Anne Page: anne; Shallow and Page: shallow and page and &c""",
    "midsummer-nights-dream": """
        Bottom: pyramus; Flute: thisbe; Quince: prologue; Snout: wall; Snug: lion;
        Starveling: moonshine, moon; Peaseblossom: peasblossom, first fairy 3.1;
        Cobweb: second fairy 3.1; Moth: third fairy 3.1; Mustardseed: fourth fairy 3.1;
        Fairies: chorus""",
    "much-ado-about-nothing": "Friar Francis: friar",
    "othello": "Duke of Venice: duke",
    "pericles": """
        Pericles: peracles; Helicanus: helcanus, helicane; Bawd: bard; Marshal: marshall""",
    "richard-ii": """
        Richard II: king richard; Duchess of Gloucester: duchess 1.2; Duchess of York: duchess;
        Henry Percy: percy""",
    "richard-iii": """
        Richard III: gloster, king richard; Edward IV: king edward; Lady Anne: anne;
        Duchess of York: duchess; Prince Edward: prince; Young York: york;
        Archbishop of York: archbishop; Ghost of Henry VI: ghost of henry the sixth;
        Ghosts of the Princes: ghosts of princes""",
    "romeo-and-juliet": "Friar Lawrence: friar; Prince Escalus: prince; Page: boy; Chorus: chor",
    "tragedy-of-titus-andronicus": "Young Lucius: boy",
    "timon-of-athens": "Lucullus: lucullius; Some Lords: some speak; Other Lords: some other",
    "troilus-and-cressida": "Pandarus: andarus; Agamemnon: agame; Prologue: prologue speaker",
    "twelfth-night": "Orsino: duke; Feste: clown; Sir Andrew: ague-cheek",
    "two-gentlemen-of-verona": "Duke of Milan: duke",
}


def names_in(work: str) -> dict[str, str]:
    """Each label's character."""
    entries = (entry.split(":") for entry in _CHARACTERS.get(work, "").split(";") if entry)
    return {label.strip(): name.strip() for name, labels in entries for label in labels.split(",")}
