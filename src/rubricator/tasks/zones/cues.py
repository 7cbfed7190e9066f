"""Words that tell contracts and their parts from other text, grouped by meaning over several languages."""

CUES = {
    "agreement": "agreement contract deed lease amendment undertaking indenture vertrag vereinbarung vertrags "
    "vertrages contrat accord convention contrato acuerdo acordo contratto accordo overeenkomst umowa umowy umowę "
    "umowie smlouva smlouvy smlouvu договор договора договору соглашение договір угода",
    "party": "party parties partei parteien vertragsparteien partie parte partes parti partij partijen strona strony "
    "stron stronami strana stran сторона стороны сторон сторонами сторони",
    "between": "between among amongst zwischen entre tra fra tussen pomiędzy między mezi между між",
    "made": "made entered dated effective executed concluded geschlossen conclu celebrado stipulato gesloten zawarta "
    "uzavřená uzavřeli заключили уклали",
    "entity": "inc llc ltd limited corporation corp company plc gmbh ag lp llp sarl bv spółka ооо общество товариство",
    "seat": "organized organised incorporated registered offices principal located address having sitz siège "
    "domicilio sede siedzibą sídlem gevestigd адрес",
    "alias": "hereinafter collectively individually referred called nachfolgend dénommée adelante doravante hierna "
    "dénommé zwana zwaną zwany zwanym dalej dále именуемое именуемый именуемая дальнейшем далее надалі",
    "whereas": "whereas considérant attendu considerando premesso overwegende zważywszy vzhledem принимая",
    "recitals": "recitals recital witnesseth background preamble preliminary präambel vorbemerkung préambule "
    "antecedentes exponen premesse considerandos overwegingen preambuła preambule преамбула",
    "wishes": "desires desire wishes wish willing intends intend engaged requested owns beabsichtigt souhaite desea",
    "therefore": "therefore consideration foregoing premises sufficiency intending daher conséquence tanto portanto",
    "agree": "agree agreed agrees vereinbaren conviennent convenu acuerdan acordam convengono overeen postanawiają "
    "dohodly договорились",
    "follows": "follows following folgendes suit siguiente seguinte segue volgt następującej následující "
    "нижеследующем наступне",
    "shall": "shall must doit devra deberá deverá dovrà zal verpflichtet zobowiązuje zavazuje обязуется обязан",
    "here": "hereby herein hereof hereto hereunder herewith hiermit présentes présent presente niniejszym tímto "
    "настоящим",
    "witness": "witness whereof sincerely truly faithfully yours urkund foi fe fede aldus",
    "signature": "signature signatures signed signatory duly authorized authorised unterschrift signé firma "
    "assinatura handtekening podpis podpisy подпись подписи реквизиты підписи",
    "field": "by name title its date print printed attest",
    "remainder": "remainder intentionally blank",
    "attachment": "exhibit schedule annex appendix attachment annexure addendum anlage anhang annexe anexo allegato "
    "bijlage załącznik příloha приложение додаток",
    "attachments": "exhibits schedules annexes appendices attachments anlagen anexos allegati bijlagen załączniki "
    "přílohy приложения додатки",
    "contents": "contents index page inhalt inhaltsverzeichnis sommaire matières índice indice inhoud spis obsah "
    "содержание оглавление зміст",
    "legend": "confidential execution copy version redacted omitted treatment commission filed portions",
    "letter": "dear gentlemen ladies attention attn re sir sirs",
    "terms": "definitions definition interpretation terms conditions term",
    "remedy": "breach terminate termination indemnify liability governed remedies warranties warrants obligations "
    "kündigung haftung résiliation responsabilité rescisión incumplimiento risoluzione aansprakelijkheid "
    "odpowiedzialność wypowiedzenia odpovědnost ответственность расторжение відповідальність",
    "secrecy": "disclose disclosure disclosing receiving recipient confidentiality",
    "this": "this diese dieser ce cette este esta questo deze niniejsza niniejszej tato настоящий настоящего цей",
    "you": "you your",
    "we": "we our",
    "science": "figure fig et al results paper abstract university study data model method analysis",
    "report": "report annual fiscal million revenue financial statements quarter shareholders",
    "fund": "prospectus fund funds investors sicav ucits fonds investment",
    "decree": "governor order executive emergency mayor gesetz act regulation",
    "court": "court judge plaintiff defendant appellant petitioner motion appeal gericht kläger beklagte urteil "
    "tribunal cour juge requérant juez juzgado sentencia demanda demandado recurso amparo corte ricorso ricorrente "
    "sentenza giudice juiz acórdão rechtbank sąd wyrok суд суда истец ответчик",
    "statute": "ley decreto reglamento resolución constitución loi décret règlement arrêté verordnung legge lei "
    "ustawa закон постановление",
    "manual": "manual chapter guide specification example note user system document",
    "lease": "licensor licensee buyer seller purchaser supplier customer lender borrower tenant landlord employee "
    "employer contractor consultant distributor",
}
