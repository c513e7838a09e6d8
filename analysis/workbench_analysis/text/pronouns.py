"""Personal and possessive pronouns, which follow a text's point of view more than its author."""

PRONOUNS = {
    "en": "i me my mine myself we us our ours ourselves you your yours yourself yourselves "
    "thou thee thy thine thyself ye he him his himself she her hers herself it its itself "
    "they them their theirs themselves",
    "de": "ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich "
    "mein meine meiner meines meinem meinen dein deine deiner deines deinem deinen "
    "sein seine seiner seines seinem seinen ihre ihrer ihres ihrem ihren "
    "unser unsere unserer unseres unserem unseren euer eure eurer eures eurem euren",
    "fr": "je j' me m' moi tu te t' toi il elle lui se s' soi nous vous ils elles eux "
    "mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs",
}
